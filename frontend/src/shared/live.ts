import type { ReactiveController, ReactiveControllerHost } from "lit";
import { isOutage, messageOf } from "./api";
import { onChange, type Topic } from "./changes";
import type { Hass } from "./hass";
import { withoutPause } from "./taps";

type Host = ReactiveControllerHost & { hass: Hass; isConnected: boolean };

const LONGEST_PAUSE = 5000;

/**
 * An answer that keeps itself up to date. It is asked for again when `key` changes, when one of
 * the topics does, and when Home Assistant is back.
 */
export class Live<T> implements ReactiveController {
  value: T | undefined;
  error: string | undefined;
  #key: string | undefined;
  #busy = false;
  #stale = false;
  #pausedUntil = 0;
  #timer: number | undefined;
  #stop: (() => void) | undefined;

  constructor(
    private readonly host: Host,
    private readonly topics: Topic[],
    private readonly load: () => Promise<T>,
    private readonly key: () => unknown = () => null,
  ) {
    host.addController(this);
  }

  hostConnected(): void {
    this.host.requestUpdate();
  }

  hostUpdate(): void {
    if (!this.host.hass || !this.host.isConnected) return;
    this.#stop ??= onChange(this.host.hass.connection, this.topics, () =>
      this.#refreshAfterPause(),
    );
    const key = JSON.stringify(this.key() ?? null);
    if (key !== this.#key) {
      this.#key = key;
      void this.refresh();
    }
  }

  hostDisconnected(): void {
    this.#stop?.();
    clearTimeout(this.#timer);
    this.#stop = this.#key = undefined;
    this.#stale = false;
  }

  async refresh(): Promise<void> {
    clearTimeout(this.#timer);
    this.#stale = this.#busy;
    if (this.#busy) return;
    this.#busy = true;
    const [key, began] = [this.#key, performance.now()];
    const [outcome] = await Promise.allSettled([withoutPause(this.load)]);
    this.#busy = false;
    // Reads and jobs share the database, so an open view takes at most a third of its time.
    const now = performance.now();
    this.#pausedUntil = now + Math.min(2 * (now - began), LONGEST_PAUSE);
    if (this.#key === undefined) return;
    if (key !== this.#key) return this.refresh();
    this.#show(outcome);
    if (this.#stale) this.#refreshAfterPause();
  }

  #refreshAfterPause(): void {
    this.#stale = true;
    clearTimeout(this.#timer);
    if (!this.#busy)
      this.#timer = setTimeout(() => this.refresh(), this.#pausedUntil - performance.now());
  }

  #show(outcome: PromiseSettledResult<T>): void {
    if (outcome.status === "fulfilled") {
      [this.value, this.error] = [outcome.value, undefined];
    } else {
      this.error = messageOf(outcome.reason);
      if (!isOutage(outcome.reason)) this.value = undefined;
    }
    this.host.requestUpdate();
  }
}
