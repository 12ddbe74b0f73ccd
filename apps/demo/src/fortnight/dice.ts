import { hash } from "node:crypto";

/** Chance that is the same every time, so that the demo always tells the same story. */
export class Dice {
  readonly #seed: string;
  #rolls = 0;

  constructor(seed: string) {
    this.#seed = seed;
  }

  /** From 0 up to 1. */
  roll(): number {
    return hash("sha256", `${this.#seed} ${this.#rolls++}`, "buffer").readUInt32BE() / 2 ** 32;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[Math.floor(this.roll() * items.length)] as Item;
  }
}
