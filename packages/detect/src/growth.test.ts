import { slowShapes } from "@spanreel/trace/testing/growth";
import { expect, test } from "vitest";
import { detect } from "./detect.ts";
import { bash, call, edit, runOf, says, user } from "./testing/runs.ts";

const PLACES = {
  "a request and an answer": (text) => [
    user(`Fix all the files ${text}`),
    call("send_email", { to: text }, `Error: ${text}`),
    says(`I sent the ${text}`),
  ],
  results: (text) => [
    user("List all the items"),
    call("list_files", { path: text }, text),
    call("list_items", {}, `[${text}`),
    call("search", { query: text }, `{"a": "${text}`),
    says("Here are all of them."),
  ],
  "commands and edits": (text) => [
    user("Fix it"),
    bash("pytest", "1 failed"),
    bash("git status", text),
    bash(text, text),
    bash("git reset --hard"),
    call("run_sql", { sql: `select ${text}` }, text),
    call("apply_patch", { input: `*** Add File: a.py\n+${text}` }),
    edit("tests/test_a.py", text, `${text}.`),
    says("Done."),
  ],
};

test.for(Object.entries(PLACES))(
  "time grows with a text's length and no faster: %s",
  async ([, scriptOf]) => {
    const broken = [];
    const check = (text) =>
      broken.push(...detect(runOf(scriptOf(text))).cannotTell.filter((one) => one.broken));
    expect(await slowShapes(check)).toEqual([]);
    expect(broken).toEqual([]);
  },
);
