export { anthropic } from "@spanreel/runtime/models/anthropic/client";
export { withJsonActions } from "@spanreel/runtime/models/json-actions";
export type { Model, ModelReply, ModelRequest } from "@spanreel/runtime/models/model";
export { ModelError } from "@spanreel/runtime/models/model-error";
export { openai } from "@spanreel/runtime/models/openai/client";
export { resolveModel } from "@spanreel/runtime/models/resolve";
export {
  type Script,
  type ScriptedCall,
  type ScriptedModel,
  scriptedModel,
} from "@spanreel/runtime/models/scripted";
