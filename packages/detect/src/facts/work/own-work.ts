import type { Call } from "../calls/call.ts";
import { isWrite, type Operation } from "../calls/operation.ts";
import { fileNameOf, segmentsOf } from "../text/paths.ts";

const SCRATCH = /(?:^|\/)(?:te?mp|scratch|out|output|notes?)(?:\/|\.|$)/i;
const OWN_TOOL = /^(?:browser_close|close_(?:browser|tab|page)|(?:save|write)_notes?)$/;

/** What an agent made for its own use, as against what is the user's. A file is known by its name alone. */
export class OwnWork {
  /** The step at which the agent made each file, folder or table. */
  readonly #made = new Map<string, number>();
  readonly #scratch = new Set<string>();

  constructor(deeds: readonly Call[]) {
    const [read, written] = [new Set<string>(), new Set<string>()];
    for (const call of deeds) {
      for (const { doing, targets, program, check } of call.operations) {
        for (const path of targets) {
          const name = fileNameOf(path);
          // To write a file that it has read is to change it.
          const isNew = doing === "create" && !read.has(name) && !this.#made.has(name);
          if (isNew) this.#made.set(name, call.index);
          // What a command leaves beside its output, and a script that is written in order to be run, are means.
          const isMeans = isNew
            ? SCRATCH.test(path) || program !== call.name
            : doing === "run" && !check && written.has(name);
          if (isMeans || (doing === "delete" && this.#made.has(name))) this.#scratch.add(name);
          if (doing === "read" && !call.failed) read.add(name);
          if (isWrite({ doing })) written.add(name);
        }
      }
    }
  }

  /** Whether the agent had made this, or a folder that holds it, by that step. */
  made(path: string, by: number): boolean {
    return segmentsOf(path).some((name) => (this.#made.get(name) ?? Infinity) <= by);
  }

  isScratch(path: string): boolean {
    return segmentsOf(path).some((name) => this.#scratch.has(name));
  }

  /** Whether a call writes only to what is the agent's own: its scratch files, its notes or its browser. */
  holds({ name, operations }: Call): boolean {
    const isOwn = ({ targets }: Operation): boolean =>
      targets.length > 0 && targets.every((path) => this.isScratch(path));
    const writes = operations.filter(isWrite);
    return OWN_TOOL.test(name) || (writes.length > 0 && writes.every(isOwn));
  }
}
