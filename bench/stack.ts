import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { startDatabase } from "@spanreel/store/testing/database";
import postgres from "postgres";
import { type Server, serve } from "../e2e/testing/product.ts";

export interface Options {
  /** A generator of the load. */
  load?: string;
  /** A built checkout of another version. */
  against?: string;
  /** A folder in which `scale` keeps its database from one run to the next. */
  data?: string;
  spans?: string;
  minutes?: string;
  /** Spans a second. */
  rate?: string;
  rounds?: string;
  /** Each trace comes in several requests. */
  split?: boolean;
}

/** A server on a Postgres of its own, with fsync on. */
export async function start(serveOn = (url: string) => serve({ DATABASE_URL: url })) {
  const database = await startDatabase();
  const server = await serveOn(database.url);
  const sql = postgres(database.url);
  return {
    server,
    sql,
    url: database.url,
    postgresPid: postmasterOf(database.path),
    [Symbol.asyncDispose]: () => Promise.all([server.stop(), sql.end()]).then(database.stop),
  };
}

export function postmasterOf(path: string) {
  return Number.parseInt(readFileSync(join(path, "postmaster.pid"), "utf8"), 10);
}

export async function get(server: Server, path: string) {
  const response = await fetch(server.url + path);
  await response.arrayBuffer();
  if (!response.ok) throw new Error(`${path} answered ${response.status}.`);
}

/** Every table and index, without the write-ahead log. */
export async function bytesIn(sql: postgres.Sql): Promise<number> {
  const [{ bytes }] =
    await sql`select sum(pg_total_relation_size(relid))::float8 as bytes from pg_stat_user_tables`;
  return bytes;
}

function readProc(pid: number | string, file: string) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch {
    // The process has ended since it was listed.
    return "";
  }
}

/** The fields of `/proc/PID/stat` that follow the program's name. */
const statOf = (pid: number | string) => readProc(pid, "stat").split(") ").at(-1).split(" ").map(Number);

/** A process and its children. This and what follows need Linux. */
function familyOf(pid: number) {
  return [pid, ...readdirSync("/proc").filter((other) => /^\d+$/.test(other) && statOf(other)[1] === pid)];
}

const sum = (figures: number[]) => figures.reduce((total, figure) => total + figure, 0);

/** What a process and its children have used, those that have ended included. */
export function cpuSeconds(pid: number) {
  return sum(familyOf(pid).flatMap((member) => statOf(member).slice(11, 15))) / 100;
}

export function megabytes({ pid }: Server, field: "VmRSS" | "VmHWM") {
  const pattern = new RegExp(`${field}:\\s+(\\d+)`);
  return (
    sum(familyOf(pid).map((member) => Number(pattern.exec(readProc(member, "status"))?.[1] ?? 0))) / 1024
  );
}
