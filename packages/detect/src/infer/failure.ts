import { isObject, type JsonObject, type ToolCall } from "@spanreel/trace";
import { findInAny } from "../language/languages.ts";
import { structureOf } from "./structure.ts";

/** A longer result that mentions an error is more likely a log or a document. */
const SHORT_RESULT = 240;

/** Whether a call failed: as marked, or going by its result, since many tools return their errors as text. */
export function isFailure({ outcome, result }: Pick<ToolCall, "outcome" | "result">): boolean {
  if (outcome === "error") return true;
  const text = result?.trimStart() ?? "";
  if (text.startsWith("{")) {
    const value = text.length < 4000 ? structureOf(text) : undefined;
    return isObject(value) && reportsFailure(value);
  }
  if (text.startsWith("[")) return false;
  const opening = findInAny("errorOpening", text.slice(0, 60));
  // "ERROR 12:00:01 …" on many lines is a log that was read.
  const isLog = /^[A-Z]{5}\b[^:]/.test(text) || (/^ERROR/.test(text) && /\n(?:ERROR|WARN|INFO)/.test(text));
  if (opening && opening.index <= 2) return !isLog;
  return text.length <= SHORT_RESULT && !/\n./.test(text) && findInAny("errorWithin", text) !== null;
}

function reportsFailure(value: JsonObject): boolean {
  const { error, errors, ok, success, isError, status } = value;
  const exitCode = value.exitCode ?? value.exit_code;
  const httpStatus = value.statusCode ?? value.status_code ?? status;
  return (
    Boolean(error) ||
    (Array.isArray(errors) && errors.length > 0 && Object.keys(value).length <= 2) ||
    ok === false ||
    success === false ||
    isError === true ||
    status === "error" ||
    // With an id or more beside it, this is the state of a job that was looked up.
    (status === "failed" && !("id" in value) && Object.keys(value).length <= 2) ||
    (typeof exitCode === "number" && exitCode !== 0) ||
    (typeof httpStatus === "number" && httpStatus >= 400 && httpStatus < 600)
  );
}
