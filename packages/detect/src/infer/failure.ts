import { asString, isObject, type JsonObject, type ToolCall, toText } from "@spanreel/trace";
import { isAction } from "../language/language.ts";
import { findInAny } from "../language/languages.ts";
import { doingOf } from "./effect.ts";
import { payloadOf, structureOf } from "./structure.ts";

type Ended = Pick<ToolCall, "name" | "arguments" | "outcome" | "result">;

/** A longer result that mentions an error is more likely a log or a document. */
const SHORT_RESULT = 240;
const COMMAND_ERROR = /^(?:error|fatal): /m;
/** A reply's only key, which adds nothing to what it holds. */
const ENVELOPE = /^(?:result|response|output|message|detail)$/;

/** Whether a call failed: as marked, or going by its result, since many tools return their errors as text. */
export function isFailure(call: Ended): boolean {
  const text = payloadOf(call.result)?.trimStart() ?? "";
  // This is how a search says that it found nothing, though a shell tool marks it as an error.
  if (/^exit code:? 1\s*$/i.test(text)) return !isRead(call);
  if (call.outcome === "error") return true;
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
  if (opening && opening.index <= 2) return !isLog;
  if (text.length < 4000 && COMMAND_ERROR.test(text) && !isRead(call)) return true;
  const verdict = verdictIn(text);
  return verdict.length <= SHORT_RESULT && !/\n./.test(verdict) && findInAny("errorWithin", verdict) !== null;
}

/** Without what a receipt only echoes, or the details under a heading. */
function verdictIn(text: string): string {
  const [head = ""] = text.slice(0, SHORT_RESULT).split(/:\s/, 1);
  const isHeading = text.startsWith(":\n", head.length);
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
