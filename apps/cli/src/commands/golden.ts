import type { Command } from "commander";
import type { AddFlags } from "../golden-add.ts";
import { wholeNumber } from "../number-option.ts";
import { withServer } from "../server-client.ts";
import { jsonOption } from "../terminal/text.ts";

export function withCaseOptions(command: Command): Command {
  return command
    .requiredOption("--set <dir>", "the golden set's folder")
    .option("--name <name>", "the case's name. Default: from its task")
    .option(
      "--as-recorded",
      "pin the findings, to test guards and detectors, in place of expecting them to be gone",
    )
    .option("--redact-personal", "redact e-mail addresses, phone numbers and the like, as well as secrets")
    .addOption(jsonOption());
}

export function goldenCommand(program: Command): void {
  const add = program
    .command("golden")
    .description("make golden cases")
    .command("add")
    .description("make a case of each run or row, creating the set if need be")
    .argument("[source...]", "trace ids on the server, trace files, or a data set in CSV or JSON Lines");
  withServer(withCaseOptions(add))
    .option("--agent <file>", "the agent to replay: a new set's, or else these cases' own")
    .option("--conversation <id>", "one case of all a conversation's runs, from the server or the files")
    .option("--incident <id>", "the runs of an incident")
    .option(
      "--filter <query>",
      'the runs that match, as the trace list\'s address has it: "mode=loop&agent=support"',
    )
    .option("--limit <n>", "the most runs to take of an incident or a filter", wholeNumber, 10)
    .option("--expect <yaml>", 'further expectations, such as "answer: { contains: refund }"')
    .action(async (sources: string[], flags: AddFlags) =>
      (await import("../golden-add.ts")).addCases(sources, flags),
    );
}
