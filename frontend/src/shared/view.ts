import { LitElement } from "lit";
import { property } from "lit/decorators.js";
import { messageOf } from "./api";
import { type Hass, toast } from "./hass";

/** Home Assistant replaces `hass` whenever any entity changes, which concerns no view. */
function looksDifferent(now: Hass, before?: Hass): boolean {
  return now?.locale !== before?.locale || now?.themes !== before?.themes;
}

/** The base of every element that talks to Home Assistant. */
export class View extends LitElement {
  @property({ attribute: false, hasChanged: looksDifferent }) hass!: Hass;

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
