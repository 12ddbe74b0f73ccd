import { describeKind } from "@spanreel/detect";
import { userTurn } from "@spanreel/models";
import { Attr, type Finding, stringifyJson } from "@spanreel/trace";
import type { RunState } from "../run-state.ts";
import type { SpanAttributes } from "./tracer.ts";

/** The `start` span ends at once, so that a run which never ends is still known by its task. */
export function startAttributes(state: RunState, task: string): SpanAttributes {
  const {
    run,
    journal: { writer },
  } = state;
  return {
    ...identityOf(state),
    [Attr.kind]: "start",
    "gen_ai.input.messages": writer.messages([...run.history, userTurn(task)]),
    [Attr.metadata]: writer.setting(run.metadata),
    [Attr.scope]: writer.setting(run.declared.scope),
    [Attr.expectedItems]: writer.texts(run.declared.expectedItems),
    [Attr.settings]: writer.setting(run.declared.settings),
  };
}

export function rootAttributes(state: RunState, findings: readonly Finding[]): SpanAttributes {
  const {
    run,
    journal: { writer },
  } = state;
  // The server finds the built-in kinds again by itself, if it is sent the content to find them in.
  const isLost = (finding: Finding): boolean => !describeKind(finding.kind) || writer.text("") === undefined;
  const reported = findings
    .filter(
      (finding) => isLost(finding) || run.reportedFindings.some(({ message }) => message === finding.message),
    )
    .map(({ evidence, remarks, steps, ...finding }) => ({
      ...finding,
      message: writer.text(finding.message) ?? describeKind(finding.kind)?.description ?? finding.kind,
    }));
  return {
    ...identityOf(state),
    "gen_ai.operation.name": "invoke_agent",
    "gen_ai.output.messages":
      run.answer === null
        ? undefined
        : writer.messages([{ role: "assistant", parts: [{ type: "text", content: run.answer }] }]),
    [Attr.stopReason]: run.stopReason ?? undefined,
    [Attr.stopMessage]: run.stopReason ? writer.text(run.statusMessage) : undefined,
    [Attr.findings]: reported.length > 0 ? stringifyJson(reported) : undefined,
  };
}

function identityOf({ run }: RunState): SpanAttributes {
  return {
    "gen_ai.agent.name": run.agent ?? undefined,
    "gen_ai.agent.version": run.agentVersion ?? undefined,
    "gen_ai.conversation.id": run.conversationId ?? undefined,
    "user.id": run.userId ?? undefined,
    [Attr.demo]: run.demo || undefined,
  };
}
