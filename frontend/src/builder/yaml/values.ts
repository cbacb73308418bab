export type Path = readonly (string | number)[];
export type Mapping = Record<string, unknown>;

export function isMapping(value: unknown): value is Mapping {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Files may hold anything where a mapping belongs. The check says so; the editor carries on. */
export function mapping(value: unknown): Mapping {
  return isMapping(value) ? value : {};
}

export function listed(value: unknown): unknown[] {
  return Array.isArray(value) ? value : value == null ? [] : [value];
}

export function valueAt(data: unknown, path: Path): unknown {
  return path.reduce<unknown>(
    (value, key) =>
      typeof value === "object" && value && Object.hasOwn(value, key)
        ? (value as Mapping)[key]
        : undefined,
    data,
  );
}

export function startsWith(path: Path, start: Path): boolean {
  return start.every((key, index) => path[index] === key);
}

/** The order of a mapping's keys does not count. */
export function same(one: unknown, other: unknown): boolean {
  if (Array.isArray(one) && Array.isArray(other)) {
    return one.length === other.length && one.every((item, index) => same(item, other[index]));
  }
  if (!isMapping(one) || !isMapping(other)) return JSON.stringify(one) === JSON.stringify(other);
  return Object.keys({ ...one, ...other }).every((key) => same(one[key], other[key]));
}

export function isTemplate(value: unknown): value is string {
  return typeof value === "string" && /\{[{%]/.test(value);
}

/** A value on one line, for a glance. */
export function inBrief(value: unknown): string {
  const text = isMapping(value)
    ? Object.entries(value)
        .map(([key, it]) => `${key}: ${typeof it === "string" ? it : JSON.stringify(it)}`)
        .join(", ")
    : typeof value === "object" && value
      ? JSON.stringify(value)
      : String(value ?? "");
  return text.slice(0, 200);
}
