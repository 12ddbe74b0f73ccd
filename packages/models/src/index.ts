export { anthropic } from "./anthropic/client.ts";
export { withJsonActions } from "./json-actions.ts";
export * from "./model.ts";
export { ModelError } from "./model-error.ts";
export { openai } from "./openai/client.ts";
export { resolveModel } from "./resolve.ts";
export {
  type Script,
  type ScriptedCall,
  type ScriptedModel,
  type ScriptedReply,
  scriptedModel,
} from "./scripted.ts";
export { objectsIn } from "./written-calls.ts";
