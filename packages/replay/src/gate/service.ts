import { once } from "node:events";
import { connect } from "node:net";
import { setTimeout } from "node:timers/promises";
import { isObject, type Json, messageOf, stringifyJson } from "@spanreel/trace";
import getPort from "get-port";
import type { Service } from "../golden/schemas.ts";
import { excerpt } from "../wording.ts";
import { type Launch, runProgram } from "./program.ts";

const POLL_MS = 10;
/** A service that listens on `localhost` may have taken either. */
const LOOPBACKS = ["127.0.0.1", "::1"];

export interface Fields {
  turn: string;
  conversation: string;
}

/** Posts one turn. Gives how that failed, or null. */
export type Post = (fields: Fields) => Promise<string | null>;

/** Starts a service on a free port, lets `use` talk to it, and ends it. Gives how it failed, or null. */
export async function withService(
  launch: Launch,
  service: Service,
  use: (post: Post) => Promise<string | null>,
): Promise<string | null> {
  const port = await getPort({ host: "127.0.0.1" });
  const over = new AbortController();
  const signal = AbortSignal.any([launch.signal, over.signal]);
  const ended = runProgram({ ...launch, env: { ...launch.env, PORT: String(port) }, signal }).then(
    (crash) => crash ?? `The service ended, where it was to listen on the port that PORT names.`,
  );
  async function talk(): Promise<string | null> {
    const host = await hostThatAnswers(port, signal);
    return use((fields) => post(`http://${host}:${port}`, service, fields, signal));
  }
  try {
    // A service that has died says why, where its client sees only a broken connection.
    const failed = async (error: unknown): Promise<string> =>
      Promise.race([
        ended,
        setTimeout(1000, `The service did not answer: ${messageOf(error)}`, { ref: false }),
      ]);
    return await Promise.race([ended, talk().catch(failed)]);
  } finally {
    over.abort();
  }
}

/** Whether the service is told which conversation a turn belongs to, and so is meant to remember it. */
export function keepsConversations(service: Service): boolean {
  return stringifyJson(service).includes("{{conversation}}");
}

async function post(
  origin: string,
  { path, body, headers }: Service,
  fields: Fields,
  signal: AbortSignal,
): Promise<string | null> {
  const response = await fetch(origin + filled(path, fields, encodeURIComponent), {
    method: "POST",
    headers: { "content-type": "application/json", ...(filledJson(headers ?? {}, fields) as object) },
    body: body === undefined ? undefined : stringifyJson(filledJson(body, fields)),
    signal,
  });
  // A streamed answer is whole only once its stream has ended.
  const answer = await response.text();
  return response.ok
    ? null
    : `The service answered ${response.status} to POST ${path}. ${excerpt(answer, 300)}`.trim();
}

function filled(template: string, fields: Fields, encode: (value: string) => string = String): string {
  return template.replace(/\{\{(turn|conversation)\}\}/g, (_, name: keyof Fields) => encode(fields[name]));
}

function filledJson(template: Json, fields: Fields): Json {
  if (typeof template === "string") return filled(template, fields);
  if (Array.isArray(template)) return template.map((member) => filledJson(member, fields));
  if (!isObject(template)) return template;
  return Object.fromEntries(Object.entries(template).map(([key, value]) => [key, filledJson(value, fields)]));
}

async function hostThatAnswers(port: number, signal: AbortSignal): Promise<string> {
  for (;;) {
    for (const host of LOOPBACKS) {
      const socket = connect(port, host);
      // With nobody listening, a socket may be given the very port that it asks for, and reach itself.
      const answers = await once(socket, "connect").then(
        () => socket.localPort !== port,
        () => false,
      );
      socket.destroy();
      if (answers) return host.includes(":") ? `[${host}]` : host;
    }
    await setTimeout(POLL_MS, undefined, { signal });
  }
}
