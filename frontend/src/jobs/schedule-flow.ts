// Schedules are subentries of the integration, so they are saved through its own form, which checks them.
import { command } from "../shared/api";
import type { Hass } from "../shared/hass";

const FLOWS = "/api/config/config_entries/subentries/flow";

export type Answers = Record<string, unknown>;

interface FlowStep {
  type: string;
  flow_id: string;
  message?: string;
  errors?: Record<string, string> | null;
  description_placeholders?: { cause?: string };
  data_schema: {
    name: string;
    description?: { suggested_value?: unknown };
    selector: { select?: { options: string[] } };
  }[];
}

async function entryId(hass: Hass): Promise<string | undefined> {
  const entries = await command<{ entry_id: string }[]>(hass, "config_entries/get", {
    domain: "wcdcos",
  });
  return entries[0]?.entry_id;
}

async function post(hass: Hass, path: string, body: object): Promise<FlowStep> {
  const response = await hass.fetchWithAuth(path, { method: "POST", body: JSON.stringify(body) });
  if (response.status >= 500) throw new Error("Home Assistant could not open this schedule.");
  const step: FlowStep = await response.json();
  if (!response.ok) throw new Error(step.message ?? Object.values(step.errors ?? {}).join(" "));
  return step;
}

export class ScheduleFlow {
  #open = true;

  private constructor(
    private readonly hass: Hass,
    private readonly form: FlowStep,
  ) {}

  /** With an `id`, it changes that schedule. */
  static async begin(hass: Hass, id?: string): Promise<ScheduleFlow> {
    const handler = [await entryId(hass), "schedule"];
    return new ScheduleFlow(hass, await post(hass, FLOWS, { handler, subentry_id: id }));
  }

  get stored(): Answers {
    return Object.fromEntries(
      this.form.data_schema.map((field) => [field.name, field.description?.suggested_value]),
    );
  }

  get exports(): string[] {
    return this.form.data_schema.find(({ name }) => name === "run")?.selector.select?.options ?? [];
  }

  async save(answers: Answers): Promise<void> {
    const step = await post(this.hass, `${FLOWS}/${this.form.flow_id}`, answers);
    if (step.type === "form") throw new Error(step.description_placeholders?.cause);
    this.#open = false;
  }

  async close(): Promise<void> {
    if (this.#open)
      await this.hass.fetchWithAuth(`${FLOWS}/${this.form.flow_id}`, { method: "DELETE" });
  }
}

export async function deleteSchedule(hass: Hass, subentry_id: string): Promise<void> {
  const entry_id = await entryId(hass);
  await command(hass, "config_entries/subentries/delete", { entry_id, subentry_id });
}
