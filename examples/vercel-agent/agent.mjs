import { anthropic } from "@ai-sdk/anthropic";
import { generateText, stepCountIs, tool } from "ai";
import { guardTools, isStopped } from "spanreel";
import { z } from "zod";

const notes = new Map([["/notes/todo.md", "Buy milk."]]);

const tools = guardTools(
  {
    read_note: tool({
      description: "Read a note.",
      inputSchema: z.object({ path: z.string() }),
      execute: ({ path }) => ({ text: notes.get(path) ?? null }),
    }),
    write_note: tool({
      description: "Write a note.",
      inputSchema: z.object({ path: z.string(), text: z.string() }),
      execute: ({ path, text }) => notes.set(path, text) && "Saved.",
    }),
  },
  { scope: { paths: ["/notes"] }, tools: { read_note: { effect: "read" } } },
);

const { text } = await generateText({
  model: anthropic("claude-haiku-4-5"),
  system: "You keep the user's notes.",
  prompt: process.env.SPANREEL_TASK,
  tools,
  stopWhen: [stepCountIs(20), () => isStopped(tools)],
  experimental_telemetry: { isEnabled: true, functionId: "note-keeper" },
});
console.log(text);
