import { effectOf } from "@spanreel/detect";
import type { Scope, ToolDefinition } from "@spanreel/trace";
import { definitionOf, type Tool } from "./tool.ts";
import { ToolError } from "./tool-error.ts";

/** The tools that a run has, and those of them that its task may use. */
export class Toolbox {
  offered: readonly Tool[] = [];
  /** The same array until a tool is added, so that others can cache by it. */
  definitions: readonly ToolDefinition[] = [];
  readonly #all = new Map<string, Tool>();
  readonly #own = new Set<Tool>();
  readonly #created: Tool[];

  constructor(tools: readonly Tool[], created: Tool[], scope: Scope = {}) {
    this.#created = created;
    for (const tool of tools) this.#all.set(tool.name, tool);
    const isAllowed = (tool: Tool): boolean =>
      (scope.tools?.includes(tool.name) ?? true) && (!scope.readOnly || effectOf(tool) === "read");
    this.#offer([...tools.filter(isAllowed), ...created]);
  }

  get(name: string): Tool | undefined {
    return this.#all.get(name);
  }

  /** Whether it is one of the runtime's own, which touch nothing outside the run. */
  isOwn(tool: Tool | undefined): boolean {
    return tool !== undefined && this.#own.has(tool);
  }

  /** An agent's tool of the same name is kept in its place. */
  addOwn(tool: Tool): void {
    if (this.#all.has(tool.name)) return;
    this.#own.add(tool);
    this.#offer([tool]);
  }

  addCreated(tool: Tool): void {
    if (this.#all.has(tool.name)) {
      throw new ToolError(
        "bad-arguments",
        `There is already a tool named ${tool.name}. Choose another name.`,
      );
    }
    this.#created.push(tool);
    this.#offer([tool]);
  }

  #offer(tools: readonly Tool[]): void {
    for (const tool of tools) this.#all.set(tool.name, tool);
    this.offered = [...this.offered, ...tools];
    this.definitions = this.offered.map(definitionOf);
  }
}
