// The one scripted run that every format's sample tells: a command fails, another works, and the agent answers.

export const TASK = "How many orders are late?";
export const ANSWER = "There are 3 late orders.";
export const MODEL = "gpt-4o";
export const ROUNDS = [
  { id: "call_1", command: "cat order.csv", output: "cat: order.csv: No such file", code: 1 },
  { id: "call_2", command: "grep -c late orders.csv", output: "3", code: 0 },
];

export const at = (second: number) => new Date(Date.UTC(2026, 0, 5, 9, 0, second)).toISOString();

/** Each of the three model calls reads 100 tokens, 60 of them from the cache, and writes 10. */
export const USAGE = {
  prompt_tokens: 100,
  completion_tokens: 10,
  prompt_tokens_details: { cached_tokens: 60 },
};

export const toolCall = ({ id, command }) => ({
  id,
  type: "function",
  function: { name: "bash", arguments: JSON.stringify({ command }) },
});

/** In the shape of OpenAI's chat completions. */
export const MESSAGES = [
  { role: "user", content: TASK },
  ...ROUNDS.flatMap((round) => [
    { role: "assistant", content: "", tool_calls: [toolCall(round)] },
    { role: "tool", tool_call_id: round.id, content: round.output },
  ]),
  { role: "assistant", content: ANSWER },
];

export const jsonLines = (records: unknown[]) =>
  records.map((record) => `${JSON.stringify(record)}\n`).join("");
