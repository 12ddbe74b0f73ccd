import { type Tool, ToolError, tool } from "@spanreel/runtime";
import { stringifyJson, tryParseJson, UserError } from "@spanreel/trace";
import { z } from "zod";
import { markInstructions } from "../untrusted.ts";
import { exchange, readCapped, statusError } from "./http.ts";

export interface WebSearchOptions {
  /** A SearXNG server, or its search route. It is yours, so it may have a private address. */
  endpoint: string;
  headers?: Record<string, string>;
  /** Default: 8. */
  maxResults?: number;
  /** Default: 15 seconds. */
  timeoutMs?: number;
}

const MAX_REPLY_BYTES = 2_000_000;
const MAX_SNIPPET_LENGTH = 1000;
const WHO = "The search server";

const replySchema = z.object({
  results: z.array(
    z.object({ url: z.string().nullish(), title: z.string().nullish(), content: z.string().nullish() }),
  ),
  unresponsive_engines: z.array(z.unknown()).default([]),
});

/** `web_search`, through SearXNG's JSON API. */
export function webSearch({ endpoint, headers, maxResults = 8, timeoutMs = 15_000 }: WebSearchOptions): Tool {
  if (!/^https?:\/\//.test(endpoint) || !URL.canParse(endpoint)) {
    throw new UserError(`"${endpoint}" is not a search endpoint. Write it like https://search.example.com.`);
  }
  return tool({
    name: "web_search",
    description: "Search the web. Returns titles, URLs and snippets.",
    effect: "read",
    role: "web",
    parameters: z.object({ query: z.string().min(1).describe("What to search for") }),
    async execute({ query }, { signal }) {
      const { bytes } = await exchange({ who: WHO, timeoutMs, signal }, async (signal) => {
        // Not followed: a query such as "!!g x" makes SearXNG redirect to a site of the model's choosing.
        const response = await fetch(searchUrl(endpoint, query), { headers, signal, redirect: "manual" });
        const body = await readCapped(response.body, MAX_REPLY_BYTES);
        if (response.status === 403) {
          throw new ToolError(
            "permission",
            `${WHO} answered 403. SearXNG does unless search.formats has json.`,
          );
        }
        if (!response.ok) throw statusError(WHO, response.status, response.headers.get("retry-after"));
        return body;
      });
      const reply = replySchema.safeParse(tryParseJson(bytes.toString()));
      if (!reply.success) throw new ToolError("unknown", `${WHO} did not answer with SearXNG's JSON.`);
      if (reply.data.results.length === 0 && reply.data.unresponsive_engines.length > 0)
        throw new ToolError("network", `${WHO} found nothing, and some of its engines did not answer.`);
      const results = reply.data.results
        .slice(0, maxResults)
        .map(({ title, url, content }) => ({ title, url, snippet: content?.slice(0, MAX_SNIPPET_LENGTH) }));
      return markInstructions(stringifyJson(results));
    },
  });
}

function searchUrl(endpoint: string, query: string): URL {
  const url = new URL(endpoint);
  url.pathname = url.pathname.replace(/(?:\/search)?\/?$/, "/search");
  url.searchParams.set("q", query);
  url.searchParams.set("format", "json");
  return url;
}
