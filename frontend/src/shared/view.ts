import { LitElement } from "lit";
import { property } from "lit/decorators.js";
import { messageOf } from "./api";
import { type Hass, toast } from "./hass";
import { pauseTaps } from "./taps";

/** Home Assistant replaces `hass` whenever any entity changes, which concerns no view. */
function looksDifferent(now: Hass, before?: Hass): boolean {
  return now?.locale !== before?.locale || now?.themes !== before?.themes;
}

/** The base of every element that talks to Home Assistant. */
export class View extends LitElement {
  @property({ attribute: false, hasChanged: looksDifferent }) hass!: Hass;

  #isStarting = false;

  /** Start something in several steps. Taps and keys that ask again meanwhile start no second. */
  protected async once(start: () => Promise<unknown>): Promise<void> {
    if (this.#isStarting) return;
    this.#isStarting = true;
    try {
      await start();
    } finally {
      void pauseTaps().then(() => {
        this.#isStarting = false;
      });
    }
  }

  /** Do what the user asked for, and say so if it fails. Returns whether it worked. */
  protected async attempt(action: () => Promise<unknown>): Promise<boolean> {
    try {
      await action();
      return true;
    } catch (error) {
      toast(this, messageOf(error));
      return false;
    }
  }
}
