import { type ModelCall, stringifyJson } from "@spanreel/trace";
import { warn } from "./warn.ts";

/** No tokenizer comes near this, so a smaller count cannot have included the tools. */
const MOST_CHARACTERS_PER_TOKEN = 20;

/** llama.cpp drops the tools without a word if the model's chat template has no place for them. */
export function warnOfUnseenTools({ model, provider, tools, calls, usage }: ModelCall): void {
  if (provider !== "openai" || calls.length > 0 || !usage || !tools?.length) return;
  if (usage.inputTokens * MOST_CHARACTERS_PER_TOKEN < stringifyJson(tools).length) {
    warn(
      `${model} read so few tokens that it cannot have been shown its tools. If it has no native tool calls, add ?actions=json to its name.`,
    );
  }
}
