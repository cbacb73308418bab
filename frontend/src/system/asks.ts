// What an app asks for, in plain words, with the dangerous things first.
import { html } from "lit";
import { permissionsInWords } from "../shared/permissions";
import type { Ask } from "./installs";

interface Line {
  text: string;
  /** Why it is dangerous, if it is. */
  risk?: string;
}

// Actions that let people in, or through which any other can be reached.
const GRAVE =
  /^(lock|cover|valve|alarm_control_panel|camera|homeassistant|hassio|shell_command|python_script|rest_command|script|scene|automation|wcdcos)\./;
const PRIVATE = /^(person|device_tracker|camera|lock|alarm_control_panel|calendar)\./;
const GROUPS: Record<string, string> = {
  users: "every user",
  voice: "anybody who speaks to Assist",
};

const isWide = (pattern: string) => pattern.split(".")[0]?.includes("*");

function riskOf(name: string, values: string[]): string | undefined {
  const wide = values.some(isWide);
  if (name === "actions" && wide) return "It can control any device, locks and alarms included.";
  if (name === "actions" && values.some((it) => GRAVE.test(it)))
    return "That can open your home, or set other things going.";
  if (name === "states" && (wide || values.some((it) => PRIVATE.test(it))))
    return "That can tell who is at home.";
  if (name === "events" && (wide || values.includes("state_changed")))
    return "It can follow all that happens in your home.";
  if (name === "run" && (wide || values.some((it) => it.startsWith("accounting."))))
    return "Through other apps it can reach their data, such as your bank's.";
  if (name === "receive" && wide) return "It can read what other apps tell each other.";
  if (name === "apis") return "Through a model's tools it can control devices.";
  if (name === "nodes") return "Its code and data go to your other machines.";
  return undefined;
}

/** All that can be done to documents, or to files, is said in one sentence. */
function shortened(values: string[], kind: string, all: number): string[] {
  const others = values.filter((it) => !new RegExp(`^${kind}\\.[a-z]+$`).test(it));
  return values.length - others.length === all ? [`${kind}.*`, ...others] : values;
}

function permission(name: string, values: string[]): Line[] {
  if (name === "targets" && values.includes("*"))
    return [{ text: "Use its actions on any entity" }];
  const inScope = name === "app" || name === "pipeline";
  const listed = inScope ? shortened(shortened(values, "documents", 4), "files", 3) : values;
  const granted = values.includes("") || listed;
  const risk = riskOf(name, values);
  return permissionsInWords({ permissions: { [name]: granted } }).map((text) => ({ text, risk }));
}

function linesOf(kind: string, name: string, values: string[]): Line[] {
  const [value = ""] = values;
  const short = name.split(".").at(-1);
  switch (kind) {
    case "permissions":
      return permission(name, values);
    case "network":
      return [
        {
          text: "Reach the internet and your network",
          risk: "It can send away all that it reads.",
        },
      ];
    case "secrets":
      return [{ text: `Read its secret ${name}` }];
    case "connections":
      return [{ text: `Use the logins that you give it for ${name}` }];
    case "amount":
      return [{ text: `Use up to ${value} MB of ${name}` }];
    case "assist":
      return [{ text: `Offer ${name} to voice assistants' models` }];
    case "shows":
      return [{ text: `Show ${short} as an entity, which every user can read` }];
    case "allow": {
      const names = values.map((it) => it.split(".").at(-1)).join(", ");
      return name === "admins" ? [] : [{ text: `Let ${GROUPS[name] ?? name} use ${names}` }];
    }
    case "webhook":
      return values.some((it) => it.endsWith("internet"))
        ? [{ text: `Let a webhook start ${name}`, risk: "It can be called from the internet." }]
        : [{ text: `Let a webhook in your network start ${name}` }];
    default:
      return [{ text: `${name}: ${value}`, risk: "See the app's own notes on what this allows." }];
  }
}

/** With `whole`, `asks` is all of an app's, and limits on rights that it lacks are left out. */
export function asksInWords(asks: Ask[], whole: boolean): Line[] {
  const has = (name: string) => asks.some((it) => it[0] === "permissions" && it[1] === name);
  const idle = [!has("actions") && "targets", !has("apis") && "tools"];
  const groups = new Map<string, [string, string, string[]]>();
  for (const [kind, first, second] of asks) {
    // A sentence for each group reads better than one for each export.
    const [name, value] = kind === "allow" ? [second, first] : [first, second];
    if (whole && kind === "permissions" && idle.includes(name)) continue;
    const group = groups.get(`${kind} ${name}`) ?? [kind, name, []];
    group[2].push(value);
    groups.set(`${kind} ${name}`, group);
  }
  const rank = ([kind]: [string, ...unknown[]]) =>
    kind === "amount" ? 2 : +(kind !== "permissions");
  const ordered = [...groups.values()].sort((a, b) => rank(a) - rank(b));
  const lines = ordered.flatMap((it) => linesOf(...it));
  return [...lines.filter((it) => it.risk), ...lines.filter((it) => !it.risk)];
}

export function askList(asks: Ask[], whole: boolean) {
  const lines = asksInWords(asks, whole);
  const plain = lines.filter((it) => !it.risk);
  return html`${lines
    .filter((it) => it.risk)
    .map(({ text, risk }) => html`<p class="alert failed"><b>${text}.</b> ${risk}</p>`)}
    <ul>${plain.map(({ text }) => html`<li>${text}</li>`)}</ul>`;
}
