/** What the loaders take. `scripts/write_schemas.py` writes it from their own tables. */
import generated from "../../../custom_components/wcdcos/schemas/builder.json";

export interface Value {
  /** A type of JSON Schema, or `duration`, `entity`, `entities`, `texts` or `any`. */
  shape: string;
  enum?: unknown[];
  description?: string;
  required?: boolean;
}

export interface Format {
  about: string;
  subject: Value;
  arguments: Record<string, Value>;
}

interface Tables {
  step: Record<string, Format>;
  tool: Record<string, Format>;
  /** The keys that wcdcOS adds to any trigger, and to a webhook. */
  trigger: string[];
  webhook: string[];
  /** By YAML's name for a type: a lookahead that a plain value of that type must pass. */
  scalars: Record<string, string>;
}

export const TABLES: Tables = generated;
