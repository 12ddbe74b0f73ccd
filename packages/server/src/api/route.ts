import type { IncomingMessage } from "node:http";
import type { Viewer } from "@spanreel/store/store";
import { z } from "zod";
import type { Need } from "../access/authorize.ts";
import type { Services } from "../services.ts";

export interface Call<Params, Query, Body> extends Services {
  /** For a route that reads its body itself. */
  request: IncomingMessage;
  viewer: Viewer;
  project: string;
  params: Params;
  query: Query;
  body: Body;
}

/** One route under `/api/v1`. Its schemas both check a request and make the OpenAPI document. */
export interface Route<Params = unknown, Query = unknown, Body = unknown> {
  method: "get" | "post" | "put" | "patch" | "delete";
  path: string;
  summary: string;
  /** Null for a route that anyone may call. */
  needs: Need | null;
  params?: z.ZodType<Params>;
  query?: z.ZodType<Query>;
  body?: z.ZodType<Body>;
  reply?: z.ZodType;
  /** Gives a `Response`, a value to send as JSON, or nothing for a 204. */
  handle(call: Call<Params, Query, Body>): unknown;
}

export function route<Params, Query, Body>(definition: Route<Params, Query, Body>): Route {
  return definition;
}

export const traceIdSchema = z
  .string()
  .regex(/^[\da-fA-F]{32}$/, "expected 32 hex digits")
  .toLowerCase();
export const ofTrace = z.object({ id: traceIdSchema });
export const limitSchema = z.coerce.number().int().min(1).max(1000);
