export {
  anthropic,
  type Model,
  ModelError,
  type ModelReply,
  type ModelRequest,
  openai,
  resolveModel,
  type Script,
  type ScriptedCall,
  type ScriptedModel,
  scriptedModel,
  withJsonActions,
} from "@spanreel/models";
