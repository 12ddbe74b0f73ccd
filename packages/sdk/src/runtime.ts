export {
  type Agent, type AgentConfig, type Conversation, defineAgent, type ErrorClass, fileMemory, flush, type Guard, type GuardInput,
  type GuardPolicy, guardTools, isStopped, type HealRule, judge, type Lesson, type Memory, type Policy, type RunEvent, type RunOptions, type RunResult, recordOnly, reject,
  type StreamEvent, stop, type Tool, type ToolContext, ToolError, tool,
} from "@spanreel/runtime";
