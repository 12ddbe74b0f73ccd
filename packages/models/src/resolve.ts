import { parseGiven, tryParseJson, UserError } from "@spanreel/trace";
import { z } from "zod";
import { anthropic } from "./anthropic/client.ts";
import { anthropicSettings } from "./anthropic/settings.ts";
import { withJsonActions } from "./json-actions.ts";
import type { Model } from "./model.ts";
import { openai } from "./openai/client.ts";
import { openAiSettings } from "./openai/settings.ts";

const NAME = /^(anthropic|openai)\/([^?\s]+)(?:\?(.*))?$/;
const protocol = { actions: z.enum(["native", "json"]).optional() };

/**
 * The model that a name such as `anthropic/claude-sonnet-5-5?effort=low` stands for.
 * A name cannot set the address or the key, so it is safe to take one from a request.
 */
export function resolveModel(name: string): Model {
  const [, provider, id, query = ""] = NAME.exec(name.trim()) ?? [];
  if (!id) {
    const advice =
      "Write anthropic/<id>, or openai/<id> for OpenAI and any compatible server, such as Ollama.";
    throw new UserError(`"${name}" is not a model's name. ${advice}`);
  }
  if (provider === "anthropic") {
    const settings = readSettings(name, query, anthropicSettings.extend(protocol));
    return withProtocol(anthropic(id, settings), settings.actions);
  }
  const settings = readSettings(name, query, openAiSettings.extend(protocol));
  return withProtocol(openai(id, settings), settings.actions);
}

function withProtocol(model: Model, actions: "native" | "json" | undefined): Model {
  return actions === "json" ? withJsonActions(model) : model;
}

function readSettings<Schema extends z.ZodObject>(
  name: string,
  query: string,
  schema: Schema,
): z.infer<Schema> {
  const given = [...new URLSearchParams(query)].map(([key, value]) => [key, tryParseJson(value) ?? value]);
  const lead = `Bad settings in "${name}" (there are ${Object.keys(schema.shape).join(", ")}):`;
  return parseGiven(schema, Object.fromEntries(given), lead) as z.infer<Schema>;
}
