import { describe, expect, it } from "vitest";
import { isClosingCall, isOutputCall } from "../closing-call.ts";
import { agent, asked, chat, said, span, spanId, toolRun } from "../testing/spans.ts";
import { deriveRun } from "./derive-run.ts";

const task = said("user", "Count the files");
const call = asked("list_dir", { path: "." });
const result = { role: "tool", parts: [{ type: "tool_call_response", id: "c1", response: "a b" }] };
const history = [task, call, result];
const failed = { status: { code: 2, message: "Overloaded" } };
const stopping = (reason) => ({ "gen_ai.response.finish_reasons": [reason] });
const start = [span(2, 1, chat([task], call)), span(3, 1, toolRun("list_dir", { path: "." }, "a b"))];
const runOf = (steps, root = {}) =>
  deriveRun([span(1, null, { ...agent("counter"), ...root }, { at: [1, 20] }), ...steps]);
const cutOff = (words) => ({
  status: "stopped",
  stopReason: "incomplete",
  statusMessage: expect.stringContaining(words),
  answer: null,
});

describe("a run is not ok if it ends", () => {
  it("on a result", () => expect(runOf(start)).toMatchObject(cutOff("the result of list_dir")));

  it("on a call", () => expect(runOf(start.slice(0, 1))).toMatchObject(cutOff("has no result")));

  it("on an empty reply", () => {
    expect(runOf([...start, span(4, 1, chat(history, said("assistant", "")))])).toMatchObject(
      cutOff("empty"),
    );
  });

  it("after a thought, though the agent's span gives that as its output", () => {
    const thought = said("assistant", "Let me look.");
    const reply = { role: "assistant", parts: [...thought.parts, ...call.parts] };
    const root = { "gen_ai.output.messages": JSON.stringify([thought]) };
    expect(runOf([span(2, 1, chat([task], reply)), start[1]], root)).toMatchObject(cutOff("list_dir"));
  });

  it("on a result, after an earlier reply that called no tool", () => {
    const thought = said("assistant", "I will look.");
    const steps = [span(2, 1, chat([task], thought)), span(3, 1, chat([task, thought], call))];
    expect(runOf(steps)).toMatchObject(cutOff("list_dir"));
  });

  it("on an action that the model wrote as text", () => {
    const steps = [span(2, 1, chat([task], said("assistant", "Action: list_dir"))), start[1]];
    expect(runOf(steps)).toMatchObject(cutOff("list_dir"));
  });

  it("on a request for tools, with no content recorded", () => {
    const bare = { "gen_ai.operation.name": "chat", ...stopping("TOOL_CALLS") };
    expect(runOf([span(2, 1, bare)])).toMatchObject(cutOff("a tool call"));
  });

  it.each(["length", "max_tokens", "MAX_TOKENS"])("at the token limit, as %s", (reason) => {
    const steps = [span(2, 1, chat([task], said("assistant", "There are"), stopping(reason)))];
    expect(runOf(steps)).toMatchObject({ status: "stopped", stopReason: "limit", answer: "There are" });
  });

  it("on a model call that failed, though the program caught the error", () => {
    const { "gen_ai.output.messages": _, ...request } = chat(history, call);
    expect(runOf([...start, span(4, 1, request, failed)])).toMatchObject({
      status: "error",
      statusMessage: "The last model call failed: Overloaded",
    });
  });

  it("on a closing call that failed", () => {
    const steps = [
      span(2, 1, chat([task], asked("submit", {}))),
      span(3, 1, toolRun("submit", {}, "No"), failed),
    ];
    expect(runOf(steps)).toMatchObject(cutOff("submit"));
  });
});

describe("a run is ok if it ends", () => {
  it.each([
    ["final_answer", { answer: 2 }, "2"],
    ["finish", { message: "Two files", task_completed: true }, "Two files"],
    ["mcp__tasks__Done", { text: "Two" }, "Two"],
    ["submit", {}, "the patch"],
    ["mark_task_complete", {}, "the patch"],
    ["bash", { command: "echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT && git diff" }, "the patch"],
    ["final_result", { count: 2, summary: "Two" }, '{"count":2,"summary":"Two"}'],
  ])("on the closing call %s", (name, args, answer) => {
    const steps = [
      span(4, 1, chat(history, asked(name, args))),
      span(5, 1, toolRun(name, args, "the patch")),
    ];
    expect(runOf([...start, ...steps])).toMatchObject({ status: "ok", answer });
  });

  it("on the call that its request forced, to get structured output", () => {
    const llm = {
      "openinference.span.kind": "LLM",
      "llm.invocation_parameters": '{"tool_choice":{"type":"function","function":{"name":"Count"}}}',
    };
    const steps = [span(2, 1, chat([task], asked("Count", { files: 2 }), llm))];
    expect(runOf(steps)).toMatchObject({ status: "ok", answer: '{"files":2}' });
  });

  it("on a result that the agent gives as its output", () => {
    const root = { "gen_ai.output.messages": JSON.stringify([said("assistant", "a b")]) };
    expect(runOf(start, root)).toMatchObject({ status: "ok", answer: "a b" });
  });

  it("on a tool that the program runs after the reply", () => {
    const steps = [
      span(2, 1, chat([task], said("assistant", "Two"))),
      span(3, 1, toolRun("save_reply", {}, "")),
    ];
    expect(runOf(steps)).toMatchObject({ status: "ok", answer: "Two" });
  });
});

describe("a log", () => {
  const logOf = (steps, more = {}) =>
    deriveRun(
      [agent("a"), ...steps].map((attributes, n) =>
        span(n + 1, n ? 1 : null, { ...attributes, "spanreel.order": n }, n ? {} : more),
      ),
    );
  const turn = (text) => ({
    "spanreel.kind": "user",
    "gen_ai.input.messages": JSON.stringify([said("user", text)]),
  });
  const answered = [turn("Count the files"), chat([], said("assistant", "Two"))];

  it.each(["Thanks, that is all.", "Good. ###STOP###", "ok"])("may end on the farewell %s", (text) => {
    expect(logOf([...answered, turn(text)])).toMatchObject({ status: "ok", answer: "Two" });
  });

  it.each(["Thanks! And the folders?", "Delete them.", "ValueError: empty action"])(
    "is cut off at %s",
    (text) => {
      expect(logOf([...answered, turn(text)])).toMatchObject(cutOff("no reply"));
    },
  );

  it("is cut off if nobody ever replied", () => {
    expect(logOf([turn("Thanks")])).toMatchObject(cutOff("no reply"));
  });

  it("is believed if it says that it finished", () => {
    const steps = [turn("Count"), chat([], call), toolRun("list_dir", {}, "a b")];
    expect(logOf(steps).status).toBe("stopped");
    expect(logOf(steps, { status: { code: 1, message: "" } })).toMatchObject({ status: "ok", answer: null });
  });
});

describe("a run whose root is elsewhere", () => {
  const reply = span(4, 1, chat(history, said("assistant", "Two")));

  it.each([
    ["a remote parent", {}, { hasRemoteParent: true }],
    ["the kind of a server", {}, { kind: 2 }],
    ["a workflow", { "gen_ai.operation.name": "invoke_workflow" }, {}],
  ])("ends with a span that has %s", (_, attributes, more) => {
    expect(deriveRun([span(1, 99, attributes, more), ...start, reply]).status).toBe("ok");
    expect(deriveRun([span(1, 99, attributes, { ...more, ...failed }), ...start]).status).toBe("error");
  });

  it("does not end with the server of a tool", () => {
    const served = span(7, 3, {}, { hasRemoteParent: true });
    expect(deriveRun([served, span(8, 7, toolRun("list_dir", {}, "a b"))]).status).toBe("running");
    expect(deriveRun([start[0], served]).status).toBe("running");
    expect(deriveRun([{ ...reply, parentSpanId: spanId(99) }]).status).toBe("running");
  });
});

it("marks a run with no content as not checked", () => {
  expect(runOf([span(2, 1, { "gen_ai.operation.name": "chat" })])).toMatchObject({
    status: "ok",
    unchecked: true,
  });
  expect(deriveRun([span(1, null)]).unchecked).toBe(true);
  expect(runOf([span(2, 1, chat([task], said("assistant", "Two")))]).unchecked).toBeUndefined();
});

it("keeps and counts the parts that it does not understand", () => {
  const [hologram, gesture] = [{ type: "hologram", depth: 3 }, { gesture: "nod" }];
  const reply = { role: "assistant", parts: [gesture, ...said("assistant", "Two").parts] };
  const run = runOf([span(2, 1, chat([{ role: "user", parts: [...task.parts, hologram] }], reply))]);
  expect(run.steps.map(({ unread }) => unread[0].content)).toEqual([hologram, gesture]);
  expect(run.warnings).toEqual([expect.stringMatching(/^2 parts .* not checked: hologram, gesture\./)]);
});

it("tells closing calls from their lookalikes", () => {
  expect(isClosingCall({ name: "stop", arguments: { answer: "2" } })).toBe(true);
  expect(isClosingCall({ name: "stop", arguments: { container: "db" } })).toBe(false);
  expect(isClosingCall({ name: "submit_order", arguments: {} })).toBe(false);
  const search = { command: "grep COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT ." };
  expect(isClosingCall({ name: "bash", arguments: search })).toBe(false);
  expect(["StructuredOutput", "submit"].map((name) => isOutputCall({ name }))).toEqual([true, false]);
});
