import { plural, UserError } from "@spanreel/trace";
import type { Command } from "commander";
import { wholeNumber } from "../number-option.ts";
import { type JsonFlag, jsonOption, printResult } from "../terminal/text.ts";

export function dbCommand(program: Command): void {
  program
    .command("db")
    .description("manage the database at DATABASE_URL")
    .command("distribute")
    .description("spread the traces over the workers of a Citus cluster; safe to run again")
    .option("--shards <count>", "the most workers that there can ever be", wholeNumber, 32)
    .addOption(jsonOption())
    .action(distributeDatabase);
}

async function distributeDatabase(flags: JsonFlag & { shards: number }): Promise<void> {
  const url = process.env.DATABASE_URL;
  if (!url) throw new UserError("Set DATABASE_URL to the database on Citus's coordinator.");
  const { distribute } = await import("@spanreel/store/distribution");
  const { openStore } = await import("@spanreel/store/open-store");
  const store = await openStore(url);
  const result = await distribute(store, flags.shards).finally(store.close);
  const { tables, shards, workers } = result;
  const done =
    tables.length > 0 ? `Distributed ${plural(tables.length, "table")}` : "It was distributed already";
  await printResult(flags, result, `${done}: ${plural(shards, "shard")}, and ${plural(workers, "worker")}.`);
}
