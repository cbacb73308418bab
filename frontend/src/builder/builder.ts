import { LitElement } from "lit";
import { customElement } from "lit/decorators.js";

@customElement("wcdcos-builder")
export class Builder extends LitElement {}
