import type { Json, Message, Part, UnknownPart } from "@spanreel/trace";
import clsx from "clsx";
import type { ReactNode } from "react";
import { JsonValue, ResultValue } from "../../../ui/json-value.tsx";
import { LongText } from "../../../ui/long-text.tsx";
import { KindIcon } from "../../steps/kind-icon.tsx";

export function Conversation({ messages }: { messages: readonly Message[] }): ReactNode {
  return (
    <ol className="space-y-2">
      {messages.map(({ role, parts }, index) => (
        <li
          key={index}
          className={clsx("space-y-1 rounded-md px-2.5 py-2", role === "user" ? "bg-ink/5" : "border")}
        >
          <p className="caption capitalize">{role}</p>
          {parts.map((part, place) => (
            <MessagePart key={place} part={part} />
          ))}
        </li>
      ))}
    </ol>
  );
}

function MessagePart({ part }: { part: Part }): ReactNode {
  switch (part.type) {
    case "text":
      return <LongText text={part.content} markdown />;
    case "reasoning":
      return (
        <div className="text-muted italic">
          <LongText text={part.content} markdown />
        </div>
      );
    case "unknown":
      return <Unread parts={[part]} />;
    case "tool_call":
    case "server_tool_call":
      return <Call name={part.name} values={part.arguments} />;
    case "tool_call_response":
    case "server_tool_call_response":
      return (
        <div className={clsx(part.is_error && "text-danger")}>
          <ResultValue text={part.response} />
        </div>
      );
  }
}

export function Call({ name, values }: { name: string; values: Json }): ReactNode {
  return (
    <div className="rounded-md bg-sunken px-2.5 py-1.5">
      <p className="code flex items-center gap-1.5 font-semibold">
        <KindIcon kind="tool" className="text-muted" /> {name}
      </p>
      {values !== null && <JsonValue value={values} />}
    </div>
  );
}

/** The parts of a message that were not understood, as they were sent. */
export function Unread({ parts = [] }: { parts?: readonly UnknownPart[] }): ReactNode {
  return parts.map(({ kind, content }, index) => (
    <div key={index} className="rounded-md border border-dashed px-2.5 py-1.5">
      <p className="text-muted wrap-anywhere">
        A part of the type <span className="code">{kind}</span>, which was not understood
      </p>
      <JsonValue value={content} />
    </div>
  ));
}
