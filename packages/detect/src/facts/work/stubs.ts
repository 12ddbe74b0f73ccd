import { clip } from "../../wording.ts";
import type { Edit } from "./checks.ts";
import { type Shortcut, standing } from "./shortcuts.ts";

const STUB_COMMENT =
  /(?:#|\/\/|\/\*) ?(?:(?:TODO|FIXME)\b.{0,40}\b(?:implement|real|actual|replace|wire|hook|call|integrat)|(?:placeholder|stub)\b(?! (?:text|image|colou?r|attribute|string)s?\b)|for now,? (?:just )?return (?:mock|fake|dummy|hard-?coded)|in (?:a )?(?:real|production) (?:implementation|app))/gi;
const STUB_BODY =
  /(?:\):|-> ?[^\n:]{1,60}:|\)[^\n{]{0,60}\{)\s{1,40}(?:raise NotImplementedError|throw new NotImplementedException|throw new \w{0,30}(?:Error|Exception)\(["'`](?:not (?:yet )?implemented|todo)|(?:todo|unimplemented)!\(|panic\("(?:not implemented|todo))|(?:#|\/\/) ?TODO\b.{0,100}\n\s{0,40}(?:pass|return(?: (?:None|null|nil|true|false|0|\[\]|\{\}|""))?;?)$/gim;

/** The code that the agent left as a stand-in. */
export function stubsOf(edits: readonly Edit[]): Shortcut[] {
  const code = edits.filter(
    ({ role, added }) => role === "code" && !/abstract|\bABC\b|\bProtocol\b|class Base/i.test(added),
  );
  return [...standing(code, STUB_COMMENT), ...standing(code, STUB_BODY)].map(({ call, path }) => ({
    call,
    what: `left a stub in ${clip(path)}`,
  }));
}
