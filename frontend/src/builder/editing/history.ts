const MOST_STATES = 200;
const PAUSE_MILLISECONDS = 1500;

/** Undo and redo. Changes of one `group` in quick succession, such as typing, count as one. */
export class History<T> {
  #past: T[] = [];
  #future: T[] = [];
  #group: string | undefined;
  #changedAt = 0;

  constructor(public present: T) {}

  get canUndo(): boolean {
    return this.#past.length > 0;
  }

  get canRedo(): boolean {
    return this.#future.length > 0;
  }

  push(next: T, group?: string): void {
    const goesOn = group === this.#group && Date.now() - this.#changedAt < PAUSE_MILLISECONDS;
    if (!group || !goesOn) this.#past = [...this.#past.slice(-MOST_STATES), this.present];
    [this.present, this.#future, this.#group, this.#changedAt] = [next, [], group, Date.now()];
  }

  /** Change every state alike. */
  rewrite(change: (state: T) => T): void {
    [this.#past, this.#future] = [this.#past.map(change), this.#future.map(change)];
    [this.present, this.#group] = [change(this.present), undefined];
  }

  undo(): void {
    this.#move(this.#past, this.#future);
  }

  redo(): void {
    this.#move(this.#future, this.#past);
  }

  #move(from: T[], to: T[]): void {
    const state = from.pop();
    if (state === undefined) return;
    to.push(this.present);
    [this.present, this.#group] = [state, undefined];
  }
}
