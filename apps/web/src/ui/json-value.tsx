"use client";

import { isObject, type Json, stringifyJson, tryParseJson } from "@spanreel/trace/json";
import type { ReactNode } from "react";
import { LongText } from "./long-text.tsx";

/** An object as keys and values, and anything else as text. */
export function JsonValue({ value }: { value: Json }): ReactNode {
  const entries = isObject(value) ? Object.entries(value) : [];
  if (entries.length === 0) return <LongText text={textOf(value)} />;
  return (
    <dl className="grid grid-cols-[fit-content(45%)_minmax(0,1fr)] gap-x-4 gap-y-0.5">
      {entries.map(([key, member]) => (
        <div key={key} className="contents">
          <dt className="code text-muted">{key}</dt>
          <dd>
            <LongText text={textOf(member)} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** A tool's result, which is text that is often JSON. */
export function ResultValue({ text }: { text: string }): ReactNode {
  const parsed = tryParseJson(text);
  return <JsonValue value={typeof parsed === "object" ? parsed : text} />;
}

function textOf(value: Json): string {
  if (typeof value === "string" && value !== "") return value;
  const line = stringifyJson(value);
  return line.length <= 60 ? line : stringifyJson(value, 2);
}
