// What particular models add to their replies and demand of their requests, by their providers' docs and error messages.
import { createHash } from "node:crypto";

export function insist(rule, message) {
  if (!rule) throw new Error(message);
}

const signed = (value) => createHash("sha256").update(JSON.stringify(value)).digest("base64");
const REASONS = /^(?:gpt-[5-9]|o\d)/;

export const chatRules = {
  check({ model, messages, tools, max_tokens, reasoning_effort }) {
    insist(
      !(/^gpt-(?:5\.[4-9]|6)/.test(model) && tools && reasoning_effort !== "none"),
      `Function tools with reasoning_effort are not supported for ${model} in /v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'.`,
    );
    insist(
      !(REASONS.test(model) && max_tokens),
      "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
    );
    for (const { tool_calls: [first] = [], reasoning_content } of messages) {
      insist(
        !(first && model.startsWith("deepseek")) || reasoning_content === "Let me look.",
        "The reasoning_content in the thinking mode must be passed back to the API.",
      );
      insist(
        !(first && model.startsWith("gemini")) ||
          first.extra_content?.google.thought_signature === signed(first.id),
        "Function call is missing a thought_signature in functionCall parts.",
      );
    }
  },
  reasoningOf: (model) => (model.startsWith("deepseek") ? ["Let me", " look."] : []),
  signatureOf: (model, id) =>
    model.startsWith("gemini") && { extra_content: { google: { thought_signature: signed(id) } } },
};

/** Newer Claude models always think, and sign their thinking together with all that came before it. */
export const messagesRules = {
  check({ system, tools, messages }) {
    for (const [at, { content }] of messages.entries()) {
      const { type, signature } = content[0];
      insist(
        type !== "thinking" || signature === signed([system, tools, messages.slice(0, at)]),
        `messages.${at}.content.0: Invalid \`signature\` in \`thinking\` block. The block is bound to a different conversation.`,
      );
    }
  },
  thinkingOf: ({ model, system, tools, messages }) =>
    /^claude-\w+-5-\d/.test(model)
      ? [{ type: "thinking", thinking: "", signature: signed([system, tools, messages]) }]
      : [],
};

export const responsesRules = {
  check({ model, include = [], max_tokens, reasoning_effort, input }) {
    insist(!max_tokens && !reasoning_effort, "Unknown parameter.");
    insist(
      !(model.startsWith("gpt-4") && include.includes("reasoning.encrypted_content")),
      "Encrypted content is not supported with this model.",
    );
    for (const { id, encrypted_content } of typeof input === "string" ? [] : input)
      insist(
        !encrypted_content || encrypted_content === signed(id),
        "The encrypted content could not be verified.",
      );
  },
  reasoningOf: ({ model, store }, id) =>
    model.startsWith("gpt-4")
      ? []
      : [{ id, type: "reasoning", summary: [], ...(store === false && { encrypted_content: signed(id) }) }],
};
