import { join, resolve } from "node:path";
import { CLI, serveWith } from "../e2e/testing/product.ts";
import { expectStored, makeLoad, makeSplitLoad, type Request, rateOf, SPANS_A_LOAD } from "./load.ts";
import { median, report } from "./measure.ts";
import { bytesIn, cpuSeconds, get, megabytes, type Options, start } from "./stack.ts";

export async function ingest({ load: generator }: Options) {
  await using bench = await start();
  const { server, sql } = bench;
  const isLinux = process.platform === "linux";
  if (isLinux) report("Memory, idle", megabytes(server, "VmRSS"), "MB");
  await get(server, "/");
  if (isLinux) report("Memory, idle, with the web app loaded", megabytes(server, "VmRSS"), "MB");
  report("Ingest, stored and analysed", await rateOf(server, await makeLoad(generator, 1)), "spans/s");
  await expectStored(server, SPANS_A_LOAD);
  if (isLinux) report("Memory, at its peak under load", megabytes(server, "VmHWM"), "MB");
  report("Disk, indexes included", (await bytesIn(sql)) / SPANS_A_LOAD, "bytes a span");
}

/** One load, on a new server and database. */
async function trial(cli: string, requests: Request[]) {
  await using bench = await start((url) => serveWith(cli, { DATABASE_URL: url, SPANREEL_GRPC_PORT: "off" }));
  const { server, sql, postgresPid } = bench;
  const [serverBefore, postgresBefore] = [server.pid, postgresPid].map(cpuSeconds);
  const rate = await rateOf(server, requests);
  const microsecondsSince = (pid: number, before: number) =>
    ((cpuSeconds(pid) - before) * 1e6) / SPANS_A_LOAD;
  const figures = {
    "spans/s": rate,
    "µs of the server's CPU a span": microsecondsSince(server.pid, serverBefore),
    "µs of Postgres's CPU a span": microsecondsSince(postgresPid, postgresBefore),
    "bytes a span": (await bytesIn(sql)) / SPANS_A_LOAD,
  };
  await expectStored(server, SPANS_A_LOAD);
  return figures;
}

/** This build and another take turns at the same requests, so that the machine's swings fall on both. */
export async function versus({ load: generator, against, rounds = "3", split }: Options) {
  if (!against) return console.log("Skipped versus, which needs --against and a built checkout.");
  const requests = await (split ? makeSplitLoad : makeLoad)(generator, 1);
  const builds = [
    { name: "The other build", cli: join(resolve(against), "dist/cli.js"), trials: [] },
    { name: "This build", cli: CLI, trials: [] },
  ];
  for (let round = 0; round < Number(rounds); round++)
    for (const { cli, trials } of round % 2 ? builds.toReversed() : builds)
      trials.push(await trial(cli, requests));

  for (const { name, trials } of builds)
    for (const unit of Object.keys(trials[0])) report(name, median(trials.map((one) => one[unit])), unit);
  const [other, own] = builds.map(({ trials }) => trials.map((one) => one["spans/s"]));
  const ratios = own.map((rate, round) => rate / other[round]);
  for (const [round, ratio] of ratios.entries())
    report(`This build's rate against the other's, round ${round + 1}`, ratio, "times");
  report("The median of those", median(ratios), "times");
}
