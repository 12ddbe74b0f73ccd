import type { ModelCall, Run, ToolDefinition } from "@spanreel/trace";

type ToolList = readonly ToolDefinition[];

/**
 * A run on its way to another thread. A plain copy would repeat the system prompt for each model call, and
 * give each run a list of tools of its own, where the detectors cache by a list's identity.
 */
export interface Parcel {
  /** Its model calls are without their prompt and tools. */
  run: Run;
  /** For each model call. The prompt is left out where it is the last call's, and `tools` is a list's number. */
  setups: { system?: string | null; tools: number | null }[];
  /** The lists that the receiver does not have yet, and the number of the first. */
  lists: ToolList[];
  firstList: number;
}

/** Past this many, both sides forget their lists. */
const MOST_LISTS = 64;

export class Wrapper {
  readonly #numbers = new Map<ToolList, number>();

  /** Uses the run up. */
  wrap(run: Run): Parcel {
    if (this.#numbers.size > MOST_LISTS) this.#numbers.clear();
    const parcel: Parcel = { run, setups: [], lists: [], firstList: this.#numbers.size };
    let prompt: string | null = null;
    for (const call of modelCallsOf(run)) {
      const tools = call.tools && this.#numberOf(call.tools, parcel);
      parcel.setups.push(call.system === prompt ? { tools } : { tools, system: call.system });
      prompt = call.system;
      call.system = call.tools = null;
    }
    return parcel;
  }

  #numberOf(list: ToolList, { lists }: Parcel): number {
    const number = this.#numbers.get(list) ?? this.#numbers.size;
    if (!this.#numbers.has(list)) lists.push(list);
    this.#numbers.set(list, number);
    return number;
  }
}

/** Takes one wrapper's parcels, in their order. */
export class Unwrapper {
  #lists: ToolList[] = [];

  unwrap({ run, setups, lists, firstList }: Parcel): Run {
    this.#lists = this.#lists.slice(0, firstList).concat(lists);
    let prompt: string | null = null;
    modelCallsOf(run).forEach((call, index) => {
      const { system = prompt, tools = null } = setups[index] ?? {};
      call.system = prompt = system;
      call.tools = tools === null ? null : (this.#lists[tools] ?? null);
    });
    return run;
  }
}

function modelCallsOf({ steps }: Run): ModelCall[] {
  return steps.filter((step) => step.type === "model");
}
