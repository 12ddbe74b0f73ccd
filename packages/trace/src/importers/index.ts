import { atif } from "./atif.ts";
import { chatLog } from "./chat-log.ts";
import { claudeCode } from "./claude-code.ts";
import { codex } from "./codex.ts";
import { geminiCli } from "./gemini-cli.ts";
import type { Importer } from "./importer.ts";
import { inspect } from "./inspect.ts";
import { jaeger } from "./jaeger.ts";
import { langfuse } from "./langfuse.ts";
import { langSmith } from "./langsmith.ts";
import { miniSweAgent } from "./mini-swe-agent.ts";
import { openHands, openHandsRecord } from "./openhands.ts";
import { annotations, otlp } from "./otlp.ts";
import { messageList, responses } from "./responses.ts";
import { sweAgent } from "./swe-agent.ts";

/** A record goes to the first that recognises it, so those that look like a chat log come before it. */
export const IMPORTERS: readonly Importer[] = [
  geminiCli,
  miniSweAgent,
  inspect,
  chatLog,
  annotations,
  otlp,
  claudeCode,
  codex,
  openHands,
  openHandsRecord,
  sweAgent,
  atif,
  langSmith,
  langfuse,
  jaeger,
  responses,
  messageList,
];
