import { asString, isObject, type JsonObject, type ToolCall, toText } from "@spanreel/trace";
import { isAction } from "../../language/language.ts";
import { findInAny } from "../../language/languages.ts";
import { type Fact, known, unknown } from "../fact.ts";
import { exitCodeIn } from "../shell/output.ts";
import { payloadOf, structureOf } from "../text/structure.ts";
import { scriptIn } from "./arguments.ts";
import { doingOf } from "./effect.ts";

type Ended = Pick<ToolCall, "name" | "arguments" | "outcome" | "result">;

/** A longer result that mentions an error is more likely a log or a document. */
const SHORT_RESULT = 240;
const LONGEST_HEADING = 120;
const COMMAND_ERROR = /^(?:error|fatal): /m;
/** A reply's only key, which adds nothing to what it holds. */
const ENVELOPE = /^(?:result|response|output|message|detail)$/;

/** Whether a call failed: as marked, or going by its result, since many tools return their errors as text. */
export function isFailure(call: Ended): boolean {
  return outcomeOf(call).value === "failed";
}

export function outcomeOf(call: Ended): Fact<"worked" | "failed"> {
  const text = payloadOf(call.result)?.trimStart() ?? "";
  const code = scriptIn(call.arguments) === null ? null : exitCodeIn(text);
  // With code 1 and no complaint, a search says that it found nothing, though a shell tool marks it as an error.
  const foundNothing =
    /^exit code:? 1\s*$/i.test(text) || (code === 1 && !findInAny("errorWithin", text.slice(0, 1000)));
  if (foundNothing) return known(isRead(call) ? "worked" : "failed", "parsed");
  if (call.outcome === "error") return known("failed", "declared");
  if (code !== null) return known(code === 0 ? "worked" : "failed", "parsed");
  if (call.result === null) return unknown("The trace does not record the call's result.");
  return known(readsAsFailure(text, call) ? "failed" : "worked", "guessed");
}

/** What a result shows after it reports a timeout, as a browser shows its page. The action may have worked all the same. */
export function stateAfterTimeout(result: string): string | null {
  const end = /time(?:d )?out/i.test(result.slice(0, 100)) ? result.indexOf("\n\n") : -1;
  return end > 0 && result.length - end > SHORT_RESULT ? result.slice(end).trimStart() : null;
}

function readsAsFailure(text: string, call: Ended): boolean {
  if (text.startsWith("{")) {
    const value = text.length < 4000 ? structureOf(text) : undefined;
    return isObject(value) && reportsFailure(value, call);
  }
  if (/^false$/i.test(text)) return isAction(doingOf(call, call.arguments));
  if (text.startsWith("[") && !/^\[\p{L}/u.test(text)) return false;
  const opening = findInAny("errorOpening", text.slice(0, 60));
  // "ERROR 12:00:01 …" on many lines is a log that was read.
  const isLog =
    /^[A-Z]{5}\b[^:]/.test(text) || (/^\[?ERROR/.test(text) && /\n\[?(?:ERROR|WARN|INFO)/.test(text));
  if (opening && opening.index <= 2 && !text.startsWith("0 ")) return !isLog;
  if (text.length < 4000 && COMMAND_ERROR.test(text) && !isRead(call)) return true;
  const verdict = verdictIn(text);
  return verdict.length <= SHORT_RESULT && !/\n./.test(verdict) && findInAny("errorWithin", verdict) !== null;
}

/** Without what a receipt only echoes, or the details under a heading. */
function verdictIn(text: string): string {
  const end = text.slice(0, SHORT_RESULT).search(/:\s/);
  if (end < 0) return text;
  const head = text.slice(0, end);
  const isHeading = end <= LONGEST_HEADING && text.startsWith(":\n", end);
  return isHeading || findInAny("receipt", head)?.index === 0 ? head : text;
}

function reportsFailure(value: JsonObject, call: Ended): boolean {
  const { error, errors, ok, success, isError, status } = value;
  if (ok === true || success === true) return false;
  const [only, ...others] = Object.entries(value);
  if (only && others.length === 0 && ENVELOPE.test(only[0]))
    return isFailure({ ...call, result: toText(only[1]) });
  const exitCode = value.exitCode ?? value.exit_code;
  const httpStatus =
    value.statusCode ?? value.status_code ?? status ?? (value.message && !isRead(call) ? value.code : null);
  return (
    Boolean(error) ||
    (Array.isArray(errors) && errors.length > 0 && Object.keys(value).length <= 2) ||
    ok === false ||
    success === false ||
    isError === true ||
    status === "error" ||
    (/^(?:failed|failure|declined|denied)$/i.test(asString(status ?? value.result) ?? "") && !isRead(call)) ||
    (typeof value.code === "string" &&
      others.length === 1 &&
      isFailure({ ...call, result: asString(value.message) ?? null })) ||
    (typeof exitCode === "number" && exitCode !== 0) ||
    (typeof httpStatus === "number" && httpStatus >= 400 && httpStatus < 600)
  );
}

/** What a read returns is about what it looked up, such as a job that failed, and not about the read. */
function isRead(call: Ended): boolean {
  return doingOf(call, call.arguments) === "read";
}
