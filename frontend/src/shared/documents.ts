import { call } from "./api";
import type { Hass } from "./hass";

export type Data = Record<string, unknown>;
export type StoredDocument = Data & { id: string };

interface Query {
  scope: string;
  collection: string;
  where?: Data;
  search?: string;
}
type Find = Query & { order_by?: string; limit?: number; cursor?: string; with_total?: boolean };
type One = { scope: string; collection: string; id: string };

export interface Found<T> {
  documents: T[];
  versions: number[];
  cursor: string | null;
  total?: number;
}

export interface Sum {
  key: Record<string, string | null>;
  count: number;
  positive: string;
  negative: string;
}

export interface Collection {
  name: string;
  documents: number;
  append_only?: boolean;
}

declare module "./api" {
  interface Syscalls {
    "documents.collections": [{ scope: string }, { collections: Collection[] }];
    "documents.find": [Find, Found<unknown>];
    "documents.count": [Query, number];
    "documents.sum": [Query & { field: string; by: string[] }, Sum[]];
    "documents.get": [One, { document: unknown; version: number }];
    "documents.put": [One & { data: unknown; if_version: number }, unknown];
    "documents.delete": [One & { if_version?: number }, unknown];
  }
}

export function find<T = StoredDocument>(hass: Hass, query: Find): Promise<Found<T>> {
  return call(hass, "documents.find", query) as Promise<Found<T>>;
}

export async function get<T>(hass: Hass, one: One): Promise<T | null> {
  return (await call(hass, "documents.get", one)).document as T | null;
}
