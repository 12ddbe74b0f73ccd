export { createTool } from "./code/create-tool.ts";
export { runCode } from "./code/run-code.ts";
export type { CodeOptions } from "./code/sandbox.ts";
export { type RunCommandOptions, runCommand } from "./command/run-command.ts";
export { type FileToolsOptions, fileTools } from "./files/file-tools.ts";
export { type McpServer, type McpTools, mcpTools } from "./mcp/mcp-tools.ts";
export { type FetchUrlOptions, fetchUrl } from "./web/fetch-url.ts";
export { type WebSearchOptions, webSearch } from "./web/web-search.ts";
