import { plural } from "@spanreel/trace";
import { printable } from "../terminal/text.ts";

/** The files of a folder that hold no traces, which get one line between them. */
export class Skipped {
  #first = "";
  #count = 0;

  add(name: string): void {
    if (this.#count++ === 0) this.#first = printable(name);
  }

  tell(): void {
    if (this.#count === 1) console.error(`Skipped ${this.#first}, which holds no traces.`);
    else if (this.#count > 1)
      console.error(`Skipped ${plural(this.#count, "file")} that hold no traces, such as ${this.#first}.`);
  }
}
