import { chatLogToSpans } from "../../importers/chat-log.ts";
import { tracesToJson } from "../../otlp/encode.ts";
import * as agents from "./coding-agents.ts";
import { atif, earlyInspect, inspect } from "./evaluations.ts";
import * as peers from "./peers.ts";
import { MESSAGES } from "./story.ts";

/** For each format, the records of a file that tells the story, and what that format cannot say or says otherwise. */
export const SAMPLES = {
  "Claude Code": { records: agents.claudeCode() },
  Codex: { records: agents.codex() },
  "early Codex": { records: agents.earlyCodex(), noTokens: true },
  "Gemini CLI, one document": { records: agents.geminiDocument() },
  "Gemini CLI, in lines": { records: agents.geminiLines() },
  OpenHands: { records: agents.openHands(), closes: true },
  "OpenHands' evaluation, in pairs": {
    records: [
      { instance_id: "orders-1", history: [agents.openHands().slice(0, 2), agents.openHands().slice(2)] },
    ],
    closes: true,
  },
  "OpenHands SDK": { records: agents.openHandsSdk(), noTokens: true },
  "SWE-agent": { records: agents.sweAgent(), closes: true, noTokens: true, noErrors: true },
  "mini-swe-agent": { records: agents.miniSweAgent(), closes: true },
  "mini-swe-agent's bare list": { records: agents.miniMessages(), closes: true },
  ATIF: { records: atif(), noErrors: true },
  "ATIF with OpenHands' actions as text": {
    records: atif(({ command }) => ({
      message: `<function=bash>\n<parameter=command>${command}</parameter>\n`,
    })),
    noErrors: true,
  },
  "ATIF with Terminus' actions as text": {
    records: atif(({ command }) => ({ message: JSON.stringify({ commands: [{ keystrokes: command }] }) })),
    noErrors: true,
  },
  Inspect: { records: inspect() },
  "early Inspect": { records: earlyInspect() },
  LangSmith: { records: peers.langSmith() },
  "LangSmith's command": { records: peers.langSmithCommand() },
  "LangSmith's bulk export": { records: peers.langSmithBulk() },
  Langfuse: { records: peers.langfuse() },
  "early Langfuse": { records: peers.earlyLangfuse() },
  Jaeger: { records: peers.jaeger() },
  "Responses API items": { records: agents.responseItems(), noTokens: true, noErrors: true },
  "Responses API exchange": {
    records: [{ input: agents.responseItems().slice(0, -1), output: agents.responseItems().slice(-1) }],
    noTokens: true,
    noErrors: true,
  },
  "chat log": { records: [{ id: "1", messages: MESSAGES }], noTokens: true, noErrors: true },
  OTLP: { records: [tracesToJson(chatLogToSpans({ messages: MESSAGES }))], noTokens: true, noErrors: true },
};
