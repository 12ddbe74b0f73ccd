import {
  type GuardRejection,
  type Json,
  type ModelCall,
  plural,
  type Step,
  type ToolCall,
  type ToolDefinition,
} from "@spanreel/trace";
import type { ReactNode } from "react";
import { formatCost, formatCount } from "../../../format/numbers.ts";
import { Facts } from "../../../ui/facts.tsx";
import { useIsSought } from "../../../ui/highlight.tsx";
import { JsonValue, ResultValue } from "../../../ui/json-value.tsx";
import { LongText } from "../../../ui/long-text.tsx";
import { Call, Unread } from "./conversation.tsx";
import { ClosedSection, Section } from "./section.tsx";

const NOT_RECORDED = <p className="text-muted">Not recorded.</p>;

/** All that a step holds. */
export function StepContent({ step }: { step: Step }): ReactNode {
  switch (step.type) {
    case "user":
      return (
        <>
          <LongText text={step.text} markdown />
          <Unread parts={step.unread} />
        </>
      );
    case "model":
      return <ModelContent call={step} />;
    case "tool":
      return <ToolContent call={step} />;
    case "guard":
      return <GuardContent rejection={step} />;
    case "heal": {
      const { tool, errorClass, strategy, attempt, outcome } = step;
      return (
        <Facts
          of={{ Tool: tool, Error: errorClass, Strategy: strategy, Attempt: attempt, Outcome: outcome }}
        />
      );
    }
    case "plan":
      return <LongText text={step.subtasks.map((subtask) => `1. ${subtask}`).join("\n")} markdown />;
    case "intervention":
      return (
        <>
          <Facts of={{ "Fail mode": step.mode, Kind: step.kind, Action: step.action }} />
          <Told message={step.message} />
        </>
      );
  }
}

function ModelContent({ call }: { call: ModelCall }): ReactNode {
  const { usage, tools } = call;
  const PromptSection = useIsSought()(call.system ?? "") ? Section : ClosedSection;
  const facts = {
    Model: call.model,
    Input: usage && plural(usage.inputTokens, "token"),
    Cached: usage?.cacheReadTokens ? formatCount(usage.cacheReadTokens) : null,
    Output: usage && plural(usage.outputTokens, "token"),
    Cost: formatCost(call.costUsd),
    "Stop reason": call.stopReason,
  };
  return (
    <>
      <Facts of={facts} />
      {call.error && (
        <Section title="Error">
          <LongText text={call.error} />
        </Section>
      )}
      {call.reasoning && (
        <Section title="Reasoning">
          <LongText text={call.reasoning} markdown />
        </Section>
      )}
      {call.text && (
        <Section title="Reply">
          <LongText text={call.text} markdown />
        </Section>
      )}
      <Unread parts={call.unread} />
      {call.calls.length > 0 && (
        <Section title="Asked for">
          {call.calls.map(({ name, arguments: values }, index) => (
            <Call key={index} name={name} values={values} />
          ))}
        </Section>
      )}
      {call.system && (
        <PromptSection title="System prompt">
          <LongText text={call.system} markdown />
        </PromptSection>
      )}
      {tools && (
        <ClosedSection title={`${plural(tools.length, "tool")} offered`}>
          {tools.map((tool) => (
            <OfferedTool key={tool.name} tool={tool} />
          ))}
        </ClosedSection>
      )}
    </>
  );
}

function OfferedTool({ tool }: { tool: ToolDefinition }): ReactNode {
  return (
    <div className="rounded-md border px-2.5 py-1.5">
      <p className="code font-semibold">{tool.name}</p>
      {tool.description && <LongText text={tool.description} markdown />}
      {tool.parameters && (
        <ClosedSection title="Parameters">
          <JsonValue value={tool.parameters} />
        </ClosedSection>
      )}
    </div>
  );
}

function ToolContent({ call }: { call: ToolCall }): ReactNode {
  return (
    <>
      <Arguments values={call.arguments} />
      <Section title={call.outcome === "error" ? "Error" : "Result"}>
        {call.result === null ? NOT_RECORDED : <ResultValue text={call.result} />}
      </Section>
      {call.items && (
        <ClosedSection title={`${plural(call.items.length, "item")} processed`}>
          <LongText text={call.items.join("\n")} />
        </ClosedSection>
      )}
    </>
  );
}

function GuardContent({ rejection }: { rejection: GuardRejection }): ReactNode {
  return (
    <>
      <Arguments values={rejection.arguments} />
      <Told message={rejection.message} />
    </>
  );
}

function Arguments({ values }: { values: Json }): ReactNode {
  return <Section title="Arguments">{values === null ? NOT_RECORDED : <JsonValue value={values} />}</Section>;
}

function Told({ message }: { message: string }): ReactNode {
  return (
    <Section title="The model was told">
      <LongText text={message} markdown />
    </Section>
  );
}
