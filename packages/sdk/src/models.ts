export type { Model, ModelReply, ModelRequest } from "@spanreel/runtime/models/model";
export { ModelError } from "@spanreel/runtime/models/model-error";
export { type Script, type ScriptedModel, scriptedModel } from "@spanreel/runtime/models/scripted";
