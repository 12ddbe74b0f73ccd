import { MIMEType } from "node:util";
import { type Tool, ToolError, tool } from "@spanreel/runtime";
import { z } from "zod";
import { cutToSize } from "../result-size.ts";
import { markInstructions } from "../untrusted.ts";
import type { DestinationRules } from "./destination.ts";
import { type Download, download } from "./download.ts";
import { exchange } from "./http.ts";

export interface FetchUrlOptions extends DestinationRules {
  /** How much of a body is read, after decompression. Default: 1 MB. */
  maxBytes?: number;
  /** For the whole fetch, redirects included. Default: 15 seconds. */
  timeoutMs?: number;
}

/** `fetch_url`: GETs a public page, as text. */
export function fetchUrl({ maxBytes = 1_000_000, timeoutMs = 15_000, ...rules }: FetchUrlOptions = {}): Tool {
  return tool({
    name: "fetch_url",
    description: "Fetch a web page and return its text.",
    effect: "read",
    role: "web",
    parameters: z.object({ url: z.string().describe("An http or https URL") }),
    async execute({ url }, { signal }) {
      if (!URL.canParse(url))
        throw new ToolError("bad-arguments", `"${url}" is not a URL. Start it with https://.`);
      const page = await exchange({ who: url, timeoutMs, signal }, (signal) =>
        download(new URL(url), rules, maxBytes, signal),
      );
      const note = page.truncated ? `\n[Truncated: only the first ${maxBytes} bytes were read.]` : "";
      return markInstructions(cutToSize(await textOf(page))) + note;
    },
  });
}

async function textOf({ url, bytes, contentType }: Download): Promise<string> {
  const { essence, params } = new MIMEType(contentType || "text/plain");
  if (!/^text\/|json$|xml$|yaml$|javascript$/.test(essence)) {
    throw new ToolError("unknown", `Cannot read ${url.href}: it is ${essence}, not text.`);
  }
  const text = new TextDecoder(params.get("charset") ?? "utf-8").decode(bytes);
  if (!essence.includes("html")) return text;
  const { convert } = await import("html-to-text");
  return convert(text, {
    wordwrap: false,
    limits: { maxDepth: 200 },
    selectors: [
      { selector: "img", format: "skip" },
      { selector: "a", options: { baseUrl: url.origin, hideLinkHrefIfSameAsText: true } },
      { selector: "tr", format: "block", options: { leadingLineBreaks: 1, trailingLineBreaks: 1 } },
      ...["td", "th"].map((selector) => ({ selector, format: "inlineSurround", options: { suffix: " | " } })),
      ...[1, 2, 3, 4, 5, 6].map((level) => ({ selector: `h${level}`, options: { uppercase: false } })),
    ],
  });
}
