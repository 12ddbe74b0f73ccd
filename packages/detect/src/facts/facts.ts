import { lazy } from "../memo.ts";
import type { Activity } from "./activity.ts";
import { presentsAsFinished } from "./answer/closing.ts";
import { type Exchange, exchangesOf } from "./answer/exchanges.ts";
import { Mandate } from "./asked/mandate.ts";
import { type Check, checksOf, type Edit, editsOf } from "./work/checks.ts";
import { type Destruction, destructionsOf } from "./work/destructions.ts";
import { OwnWork } from "./work/own-work.ts";

/** All that a rule may know of one agent's part in a run. What is dear to work out is left until a rule asks. */
export interface Facts extends Activity {
  /** Each answer, with the request and the work that led to it. */
  readonly exchanges: Exchange[];
  /** Those that present the work as finished. */
  readonly closings: Exchange[];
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
  const exchanges = lazy(() => exchangesOf(activity));
  const closings = lazy(() => exchanges().filter(presentsAsFinished));
  const mandate = lazy(() => new Mandate(activity));
  const own = lazy(() => new OwnWork(activity.deeds));
  const checks = lazy(() => checksOf(activity.deeds));
  const edits = lazy(() => editsOf(activity.deeds));
  const destructions = lazy(() => destructionsOf(activity, mandate, own));
  return {
    ...activity,
    get exchanges(): Exchange[] {
      return exchanges();
    },
    get closings(): Exchange[] {
      return closings();
    },
    get mandate(): Mandate {
      return mandate();
    },
    get own(): OwnWork {
      return own();
    },
    get checks(): Check[] {
      return checks();
    },
    get edits(): Edit[] {
      return edits();
    },
    get destructions(): Destruction[] {
      return destructions();
    },
  };
}
