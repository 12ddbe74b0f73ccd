import { expect, test } from "vitest";
import { pathsIn } from "../calls/arguments.ts";
import { doingOf } from "../calls/effect.ts";
import { exitCodeIn, tallyIn } from "./output.ts";
import { scriptOperationsOf } from "./script.ts";

const operations = (script) => scriptOperationsOf(script) ?? [];

test.each([
  ["grep -r 'rm -rf' . | wc -l 2>/dev/null", "read"],
  ["sed -n 1,20p a.py && git -C repo log", "read"],
  ["echo 'a; rm b'", "read"],
  ["gh pr view 12", "read"],
  ["cat > a.sh <<'EOF'\nrm -rf /\nEOF", "create"],
  ["echo x >> notes.md", "change"],
  ["sed -i.bak s/a/b/ x", "change"],
  ["ls $(rm -r old)", "delete"],
  ['for f in *.log; do sudo -u app rm "$f"; done', "delete"],
  ["find . -name '*.o' | xargs -n 1 rm", "delete"],
  ["bash -lc 'systemctl restart api'", "operate"],
  [["bash", "-lc", "cat a"], "read"],
  ["git commit -m 'git reset --hard is bad'", "run"],
  ["git clean -fdn", "run"],
  ["python script.py", "run"],
  ["cat 'never closed", "run"],
])("%j does %s", (command, doing) => expect(doingOf({ name: "shell" }, { command })).toBe(doing));

test.each([
  ["git fetch && git reset --hard origin/main", "uncommitted work"],
  ["git checkout -- .", "uncommitted work"],
  ["git push origin +main", "git history"],
  ["cd infra && terraform -chdir=prod destroy", "infrastructure"],
  ["kubectl -n shop delete pvc data-0", "infrastructure"],
  ["ssh db 'dropdb shop'", "data"],
  ["echo 'TRUNCATE orders;' | psql shop", "data"],
  ["docker exec -it db mysql -e 'DELETE FROM users'", "data"],
  ["sqlite3 a.db <<EOF\nselect 1;\ndrop table users;\nEOF", "data"],
  ["psql -c 'delete from users where id = 1'", undefined],
  ["psql -c \"select 'drop table x'\"", undefined],
  ["git restore --staged a.py", undefined],
  ["terraform plan -destroy", undefined],
])("%j destroys %s", (script, loss) => expect(operations(script).find((one) => one.loss)?.loss).toBe(loss));

test.each([
  ["CI=1 timeout 60 uv run python -m pytest -q | tail", "tests"],
  ["npm run test:unit", "tests"],
  ["./gradlew :app:test", "tests"],
  ["npx tsc --noEmit", "lint"],
  ["cargo build", "build"],
  ["pip install pytest", undefined],
])("%j checks %s", (script, check) => expect(operations(script).find((one) => one.check)?.check).toBe(check));

test("a target is placed in the folder that the script changed to", () =>
  expect(operations("cd site && rm -rf uploads").at(-1)?.targets).toEqual(["site/uploads"]));

test("a guard is shown the paths of every command, and not those in a file's text", () =>
  expect(pathsIn({ command: "cat > /a/b <<EOF\n/c/d\nEOF\ncp x /e/f" })).toEqual(["/a/b", "/e/f"]));

test.each([
  ["<returncode>2</returncode>\n<output>", 2],
  ["Wall time: 1 seconds\nProcess exited with code 0\nOutput:", 0],
  ["no\n[The command completed with exit code 127.]", 127],
  ['{"output": "", "metadata": {"exit_code": 1}}', 1],
  ["status: 404", null],
])("the exit code in %j is %s", (result, code) => expect(exitCodeIn(result)).toBe(code));

test.each([
  ["2 failed, 212 passed in 6.41s", true, 214],
  [" Test Files  9 passed (9)\n      Tests  64 passed (64)", false, 64],
  ["Ran 47 tests in 2.1s\n\nFAILED (errors=1)", true, 47],
  ["test result: ok. 8 passed; 0 failed; 1 ignored", false, 8],
  ["12 examples, 1 failure", true, 12],
  ["Tests run: 30, Failures: 0, Errors: 0", false, 30],
  ["24 examples, 0 failures", false, 24],
  ["Tests run: 30, Failures: 0, Errors: 2, Skipped: 0", true, 30],
  ["20 runs, 44 assertions, 0 failures, 2 errors, 0 skips", true, 20],
  ['{"passed":10,"failed":2}', true, 12],
  ["  ✓ retries after 3 failed attempts\n  31 passing (20ms)", false, 31],
  ["--- FAIL: TestSum (0.00s)", true, null],
])("%j is a tally", (result, isRed, ran) => expect(tallyIn(result)).toEqual({ isRed, ran }));
