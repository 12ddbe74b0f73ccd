import type { Coverage } from "@spanreel/detect";
import { type Tool, tool } from "../tools/tool.ts";
import { ToolError } from "../tools/tool-error.ts";

/** Hands out a task's items a batch at a time, and counts only those that the model marks as done. */
export class Checklist {
  readonly tool: Tool;
  readonly #items: string[];
  readonly #batchSize: number;
  readonly #done = new Set<string>();

  constructor(items: readonly string[], batchSize = 20) {
    this.#items = [...new Set(items)];
    this.#batchSize = batchSize;
    this.tool = tool<{ item: string }>({
      name: "mark_item_done",
      description: "Mark one item of the current batch as done, after you have handled it.",
      effect: "read",
      parameters: {
        properties: { item: { type: "string", description: "The item, exactly as it was given" } },
        required: ["item"],
      },
      execute: ({ item }, context) => {
        const reply = this.#mark(item);
        context.processed(item);
        return reply;
      },
    });
  }

  /** What the model is to do next. */
  handOut(): string {
    const batch = this.#batch();
    if (batch.length === 0) return "Every item is done. Give your answer.";
    return `Handle these ${batch.length} items, and call mark_item_done for each:\n${batch.join("\n")}`;
  }

  coverage(): Coverage {
    return {
      expected: this.#items,
      done: [...this.#done],
      missing: this.#items.filter((item) => !this.#done.has(item)),
    };
  }

  #mark(item: string): string {
    const batch = this.#batch();
    if (!batch.includes(item))
      throw new ToolError("unknown", `${item} is not waiting in this batch. ${this.handOut()}`);
    this.#done.add(item);
    const count = `${this.#done.size} of ${this.#items.length} done.`;
    return batch.length > 1 ? count : `${count} ${this.handOut()}`;
  }

  #batch(): string[] {
    const start = this.#done.size - (this.#done.size % this.#batchSize);
    return this.#items.slice(start, start + this.#batchSize).filter((item) => !this.#done.has(item));
  }
}
