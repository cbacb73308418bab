import type { Connection } from "home-assistant-js-websocket";

type Stored = "documents" | "files" | "messages";

/** What is stored can be narrowed to a scope or a channel, as in `documents/app:home`. */
export type Topic = "jobs" | "apps" | "approvals" | "schedules" | Stored | `${Stored}/${string}`;

const RETRY_MILLISECONDS = 1000;

/** The page's one subscription to changes, held for as long as anything listens. */
class Changes {
  readonly #listeners = new Map<() => void, Topic[]>();
  #unsubscribe: Promise<(() => Promise<void>) | undefined> | undefined;

  constructor(private readonly connection: Connection) {
    connection.addEventListener("disconnected", () => {
      this.#unsubscribe = undefined;
    });
    connection.addEventListener("ready", () => this.#subscribe(true));
  }

  add(listener: () => void, topics: Topic[]): () => void {
    this.#listeners.set(listener, topics);
    this.#subscribe(false);
    return () => {
      this.#listeners.delete(listener);
      // When one view gives way to another, the subscription is handed on.
      setTimeout(() => this.#release());
    };
  }

  #subscribe(missedChanges: boolean): void {
    if (this.#unsubscribe || !this.#listeners.size || !this.connection.connected) return;
    this.#unsubscribe = this.connection
      .subscribeMessage<{ topics: string[] }>(
        ({ topics }) => this.#tell(topics),
        { type: "wcdcos/subscribe" },
        { resubscribe: false },
      )
      .then(
        (unsubscribe) => {
          if (missedChanges) this.#tell(["all"]);
          return unsubscribe;
        },
        () => {
          // A starting Home Assistant accepts connections before it knows the command.
          this.#unsubscribe = undefined;
          setTimeout(() => this.#subscribe(true), RETRY_MILLISECONDS);
          return undefined;
        },
      );
  }

  #release(): void {
    if (this.#listeners.size) return;
    this.#unsubscribe?.then((unsubscribe) => unsubscribe?.()).catch(() => undefined);
    this.#unsubscribe = undefined;
  }

  #tell(changed: string[]): void {
    const names = new Set(changed.flatMap((topic) => [topic, topic.split("/")[0]]));
    for (const [listener, topics] of this.#listeners) {
      if (names.has("all") || topics.some((topic) => names.has(topic))) listener();
    }
  }
}

const byConnection = new WeakMap<Connection, Changes>();

/** Call `listener` after something under one of the topics has changed. Returns how to stop. */
export function onChange(
  connection: Connection,
  topics: Topic[],
  listener: () => void,
): () => void {
  const changes = byConnection.get(connection) ?? new Changes(connection);
  byConnection.set(connection, changes);
  return changes.add(listener, topics);
}
