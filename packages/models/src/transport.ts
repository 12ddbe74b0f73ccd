import type { Endpoint } from "./endpoint.ts";
import { Refusal } from "./refusal.ts";

export interface Sending {
  /** Written already, since the SDKs' own JSON would round large integers. */
  body: string | Uint8Array | undefined;
  method?: string;
  headers?: Record<string, string>;
  signal?: AbortSignal;
  /** Default: the SDK's own two. */
  maxRetries?: number;
}

interface Sdk {
  request(options: object): { asResponse(): Promise<Response> };
}

/**
 * Sends a body to a path below `/v1` through the provider's own SDK, which authenticates and retries.
 * Throws a `Refusal` for any status but a success.
 */
export async function send(endpoint: Endpoint, path: string, sending: Sending): Promise<Response> {
  const { method = "post", headers, ...rest } = sending;
  // The SDKs keep only a summary of a refusal, and a program behind the gate is to get all of it.
  let refusal: Refusal | undefined;
  const watchedFetch: typeof fetch = async (url, init) => {
    const response = await fetch(url, init);
    if (response.ok) return response;
    const bytes = await response.arrayBuffer();
    refusal = new Refusal(response.status, new TextDecoder().decode(bytes), new Response(bytes, response));
    return new Response(bytes, response);
  };
  const sdk = await SDKS[endpoint.provider](endpoint, watchedFetch);
  const all = { "content-type": "application/json", ...headers };
  try {
    return await sdk.request({ ...rest, method: method.toLowerCase(), path, headers: all }).asResponse();
  } catch (error) {
    throw Object(error).status && refusal ? refusal : error;
  }
}

// Given no key at all, an SDK would look for other credentials, and send them to this address.
const NO_KEY = "none";

const SDKS = {
  async openai({ key, url }: Endpoint, fetch: typeof globalThis.fetch): Promise<Sdk> {
    const { OpenAI } = await import("openai");
    const defaultHeaders = key ? {} : { authorization: null };
    return new OpenAI({ apiKey: key ?? NO_KEY, adminAPIKey: null, baseURL: url, defaultHeaders, fetch });
  },
  async anthropic({ key, url }: Endpoint, fetch: typeof globalThis.fetch): Promise<Sdk> {
    const { Anthropic } = await import("@anthropic-ai/sdk");
    return new Anthropic({
      apiKey: key ?? NO_KEY,
      authToken: null,
      // Libraries disagree on whether the variable includes the version.
      baseURL: `${url.replace(/\/v1$/, "")}/v1`,
      // The runtime writes the call's span. The SDK's own would count it twice.
      openTelemetry: false,
      fetch,
    });
  },
};
