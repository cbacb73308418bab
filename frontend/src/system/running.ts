import { html } from "lit";
import { action } from "../shared/api";
import { ask } from "../shared/dialog";
import { href, navigate } from "../shared/hass";
import { loadSelectors } from "../shared/selectors";
import type { View } from "../shared/view";

interface Field {
  name: string;
  label?: string;
  description?: string;
  default?: unknown;
  selector?: object;
}

/** Run an export, with the form that its action has in the automation editor. */
export async function runExport(host: View, app: string, name: string): Promise<void> {
  const service = `run_${app}_${name}`;
  const described = host.hass.services.wcdcos?.[service];
  const schema = Object.entries((described?.fields ?? {}) as Record<string, Partial<Field>>)
    .filter(([, field]) => field.selector)
    .map(([key, field]) => ({ ...field, name: key, label: field.name }));
  if (schema.length) await loadSelectors();
  let data = Object.fromEntries(schema.map((field) => [field.name, field.default]));
  const changed = (event: CustomEvent) => {
    data = event.detail.value;
  };
  const started = await ask(host, {
    title: `Run ${app}.${name}`,
    body: html`<p>${described?.description}</p>
      <ha-form .hass=${host.hass} .schema=${schema} .data=${data} @value-changed=${changed}
        .computeLabel=${(field: Field) => field.label} .computeHelper=${(field: Field) => field.description}></ha-form>`,
    confirm: "Run",
    submit: () => action(host.hass, service, data),
  });
  if (started) navigate(href("jobs"));
}
