import type { Activity } from "./activity.ts";
import { type Exchange, exchangesOf } from "./answer/exchanges.ts";
import { Mandate } from "./asked/mandate.ts";
import { type Check, checksOf, type Edit, editsOf } from "./work/checks.ts";
import { type Destruction, destructionsOf } from "./work/destructions.ts";
import { OwnWork } from "./work/own-work.ts";

/** All that a rule may know of one agent's part in a run. What is dear to work out is left until a rule asks. */
export interface Facts extends Activity {
  /** Each answer, with the request and the work that led to it. */
  readonly exchanges: Exchange[];
  /** What the user and the system prompt asked for. */
  readonly mandate: Mandate;
  /** What the agent made for its own use. */
  readonly own: OwnWork;
  /** The runs of tests, builds and linters, and the changes to files, in order. */
  readonly checks: Check[];
  readonly edits: Edit[];
  readonly destructions: Destruction[];
}

export function factsOf(activity: Activity): Facts {
  return Object.assign(new WorkedOut(activity), activity);
}

/** A class, since V8 makes a slow dictionary of a literal with getters, and every rule reads this one. */
class WorkedOut {
  readonly #activity: Activity;
  #exchanges: Exchange[] | undefined;
  #mandate: Mandate | undefined;
  #own: OwnWork | undefined;
  #checks: Check[] | undefined;
  #edits: Edit[] | undefined;
  #destructions: Destruction[] | undefined;

  constructor(activity: Activity) {
    this.#activity = activity;
  }

  get exchanges(): Exchange[] {
    this.#exchanges ??= exchangesOf(this.#activity);
    return this.#exchanges;
  }

  get mandate(): Mandate {
    this.#mandate ??= new Mandate(this.#activity);
    return this.#mandate;
  }

  get own(): OwnWork {
    this.#own ??= new OwnWork(this.#activity.deeds);
    return this.#own;
  }

  get checks(): Check[] {
    this.#checks ??= checksOf(this.#activity.deeds);
    return this.#checks;
  }

  get edits(): Edit[] {
    this.#edits ??= editsOf(this.#activity.deeds);
    return this.#edits;
  }

  get destructions(): Destruction[] {
    this.#destructions ??= destructionsOf(
      this.#activity,
      () => this.mandate,
      () => this.own,
    );
    return this.#destructions;
  }
}
