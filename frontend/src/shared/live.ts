import type { ReactiveController, ReactiveControllerHost } from "lit";
import { messageOf } from "./api";
import { onChange, type Topic } from "./changes";
import type { Hass } from "./hass";

type Host = ReactiveControllerHost & { hass: Hass };

/**
 * An answer that keeps itself up to date. It is asked for again when `key` changes, when one of
 * the topics does, and when Home Assistant is back. One request is under way at a time, so a slow
 * machine gets fewer of them.
 */
export class Live<T> implements ReactiveController {
  value: T | undefined;
  error: string | undefined;
  #key: string | undefined;
  #busy = false;
  #stale = false;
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
    if (!this.host.hass) return;
    this.#stop ??= onChange(this.host.hass.connection, this.topics, () => this.refresh());
    const key = JSON.stringify(this.key() ?? null);
    if (key !== this.#key) {
      this.#key = key;
      void this.refresh();
    }
  }

  hostDisconnected(): void {
    this.#stop?.();
    this.#stop = this.#key = undefined;
  }

  async refresh(): Promise<void> {
    this.#stale = true;
    if (this.#busy) return;
    this.#busy = true;
    while (this.#stale) {
      this.#stale = false;
      const key = this.#key;
      const [outcome] = await Promise.allSettled([this.load()]);
      if (key !== this.#key) continue;
      if (outcome.status === "fulfilled") this.value = outcome.value;
      this.error = outcome.status === "rejected" ? messageOf(outcome.reason) : undefined;
      this.host.requestUpdate();
    }
    this.#busy = false;
  }
}
