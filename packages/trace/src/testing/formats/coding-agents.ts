import { ANSWER, at, MESSAGES, MODEL, ROUNDS, TASK, toolCall, USAGE } from "./story.ts";

/** Writes the lines of a Claude Code session, or with an `agentId` those of its sub-agent. */
export function claudeWriter(sessionId = "session-1", agentId?: string) {
  let count = 0;
  const uuid = () => `${sessionId}-${agentId ?? "main"}-${count}`;
  function line(fields) {
    const parentUuid = count === 0 ? null : uuid();
    count++;
    return {
      parentUuid,
      uuid: uuid(),
      sessionId,
      isSidechain: !!agentId,
      agentId,
      timestamp: at(count),
      ...fields,
    };
  }
  const user = (content, more = {}) => line({ type: "user", message: { role: "user", content }, ...more });
  return {
    line,
    user,
    result: (id, content, is_error = false, more = {}) =>
      user([{ type: "tool_result", tool_use_id: id, content, is_error }], more),
    /** A line for each block. Only the last has the whole count of the output. */
    reply(...blocks) {
      const id = `msg-${uuid()}`;
      return blocks.map((block) => {
        const usage = {
          input_tokens: 40,
          cache_read_input_tokens: 60,
          output_tokens: block === blocks.at(-1) ? 10 : 1,
        };
        return line({
          type: "assistant",
          message: { id, role: "assistant", model: MODEL, content: [block], usage },
        });
      });
    },
  };
}

export function claudeCode(sessionId = "session-1") {
  const { user, reply, result } = claudeWriter(sessionId);
  return [
    { type: "queue-operation", operation: "enqueue", sessionId },
    user("<command-name>/clear</command-name>"),
    user("<local-command-stdout></local-command-stdout>"),
    user(TASK),
    { type: "api-request-blob", sessionId, hash: "1f", message: { role: "user", content: TASK } },
    ...ROUNDS.flatMap(({ id, command, output, code }) => [
      ...reply(
        { type: "thinking", thinking: "I will look." },
        { type: "tool_use", id, name: "Bash", input: { command } },
      ),
      result(id, output, code !== 0),
    ]),
    ...reply({ type: "text", text: ANSWER }),
  ];
}

const said = (role, text) => ({
  type: "message",
  role,
  content: [{ type: role === "user" ? "input_text" : "output_text", text }],
});

export const responseItems = (outputOf = ({ output }) => output) => [
  said("user", TASK),
  ...ROUNDS.flatMap((round) => [
    { type: "reasoning", summary: [] },
    { type: "function_call", call_id: round.id, ...toolCall(round).function },
    { type: "function_call_output", call_id: round.id, output: outputOf(round) },
  ]),
  said("assistant", ANSWER),
];

export function codex() {
  const usage = (calls) => ({
    input_tokens: 100 * calls,
    cached_input_tokens: 60 * calls,
    output_tokens: 10 * calls,
  });
  let calls = 0;
  const counted = () => [
    ["token_usage_record", { usage: usage(1) }],
    [
      "event_msg",
      { type: "token_count", info: { total_token_usage: usage(++calls), last_token_usage: usage(1) } },
    ],
    [
      "event_msg",
      { type: "token_count", info: { total_token_usage: usage(calls), last_token_usage: usage(1) } },
    ],
  ];
  const items = responseItems(({ code, output }) => `Process exited with code ${code}\nOutput:\n${output}`);
  return [
    ["session_meta", { id: "rollout-1", cli_version: "0.177.0" }],
    ["response_item", said("user", "<environment_context>\n<cwd>/shop</cwd>\n</environment_context>")],
    ["turn_context", { model: MODEL }],
    ["event_msg", { type: "user_message", message: TASK }],
    ...items.flatMap((item) => [
      ["response_item", item],
      ...(item.output || item.role === "assistant" ? counted() : []),
    ]),
    ["event_msg", { type: "task_complete", last_agent_message: ANSWER }],
  ].map(([type, payload], index) => ({ timestamp: at(index), type, payload }));
}

export const earlyCodex = () => [
  { id: "rollout-1", timestamp: at(0), instructions: null },
  { record_type: "state" },
  ...responseItems(({ code, output }) => JSON.stringify({ output, metadata: { exit_code: code } })),
];

function geminiMessages() {
  const reply = { type: "gemini", model: MODEL, tokens: { input: 100, cached: 60, output: 6, thoughts: 4 } };
  const callOf = ({ id, command, output, code }) => ({
    id,
    name: "run_shell_command",
    args: { command },
    status: "success",
    result: [{ functionResponse: { id, response: { output: `Output: ${output}\nExit Code: ${code}` } } }],
  });
  return [
    { type: "user", content: TASK },
    ...ROUNDS.map((round) => ({ ...reply, content: "", toolCalls: [callOf(round)] })),
    { ...reply, content: ANSWER },
  ].map((message, index) => ({ id: `m${index}`, timestamp: at(index), ...message }));
}

const GEMINI_HEADER = { sessionId: "chat-1", projectHash: "7e5f" };

export const geminiDocument = () => [{ ...GEMINI_HEADER, messages: geminiMessages() }];

export const geminiLines = () => [
  GEMINI_HEADER,
  ...geminiMessages().flatMap((message) => [
    { ...message, toolCalls: undefined },
    { $set: { lastUpdated: at(9) } },
    message,
  ]),
  { $patch: { updates: [{ id: "m3", content: [{ text: ANSWER }] }] } },
];

export function openHands() {
  const response = (message) => ({ model: MODEL, usage: USAGE, choices: [{ message }] });
  const finish = {
    id: "call_3",
    function: { name: "finish", arguments: JSON.stringify({ message: ANSWER }) },
  };
  const asked = (call) => ({ tool_call_id: call.id, model_response: response({ tool_calls: [call] }) });
  return [
    { source: "user", action: "message", args: { content: TASK } },
    { source: "environment", observation: "agent_state_changed", extras: { agent_state: "running" } },
    ...ROUNDS.flatMap((round) => [
      {
        source: "agent",
        action: "run",
        args: { command: round.command },
        tool_call_metadata: asked(toolCall(round)),
      },
      {
        observation: "run",
        content: round.output,
        extras: { metadata: { exit_code: round.code } },
        tool_call_metadata: { tool_call_id: round.id },
      },
    ]),
    { source: "agent", action: "finish", args: {}, tool_call_metadata: asked(finish) },
  ].map((event, id) => ({ id, timestamp: at(id), ...event }));
}

export function openHandsSdk() {
  const message = (role, text) => ({
    kind: "MessageEvent",
    llm_message: { role, content: [{ type: "text", text }] },
  });
  return [
    message("user", TASK),
    ...ROUNDS.flatMap(({ id, command, output, code }) => [
      {
        kind: "ActionEvent",
        tool_name: "terminal",
        tool_call_id: id,
        action: { kind: "TerminalAction", command },
      },
      {
        kind: "ObservationEvent",
        tool_call_id: id,
        observation: { content: [{ type: "text", text: output }], exit_code: code },
      },
    ]),
    message("assistant", ANSWER),
  ].map((event, index) => ({ id: `e${index}`, timestamp: at(index), ...event }));
}

export const sweAgent = () => [
  {
    history: [
      { role: "user", content: "Here is a demonstration.", is_demo: true },
      { role: "user", content: TASK },
      ...ROUNDS.flatMap(({ command, output }) => [
        {
          role: "assistant",
          content: `I will look.\n\`\`\`\n${command}\n\`\`\``,
          thought: "I will look.",
          action: command,
        },
        { role: "user", content: output },
      ]),
      { role: "assistant", content: ANSWER, thought: ANSWER, action: "submit" },
    ],
    trajectory: [{ action: "submit", observation: ANSWER }],
    info: { exit_status: "submitted" },
  },
];

export function miniMessages() {
  const extra = { response: { model: MODEL, usage: USAGE } };
  const running = (command) => ({ role: "assistant", content: `\`\`\`bash\n${command}\n\`\`\``, extra });
  return [
    MESSAGES[0],
    ...ROUNDS.flatMap(({ command, output, code }) => [
      running(command),
      { role: "user", content: `<returncode>${code}</returncode>\n<output>\n${output}</output>` },
    ]),
    running("echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT && cat report.txt"),
    { role: "user", content: ANSWER },
  ];
}

export const miniSweAgent = () => [
  { trajectory_format: "mini-swe-agent-1", info: { exit_status: "Submitted" }, messages: miniMessages() },
];
