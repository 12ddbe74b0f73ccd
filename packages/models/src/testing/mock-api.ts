import type { JsonObject } from "@spanreel/trace";
import { type Provider, Refusal } from "../endpoint.ts";
import { type Script, type ScriptedModel, scriptedModel } from "../scripted.ts";
import { listen } from "../serving/loopback.ts";
import { type ServedCall, serveModelCall } from "../serving/model-call.ts";

export const MOCK_KEY = "sk-mock-7f3a9c1e5b2d8046";

export interface MockApi extends AsyncDisposable {
  /** For a client's settings. */
  connection: { baseUrl: string; apiKey: string };
  /** The same, for a child process. */
  env: Record<string, string>;
  url: string;
  model: ScriptedModel;
  bodies: JsonObject[];
  close(): Promise<void>;
}

/** A script behind a provider's API. A `new Refusal(status, message)` in the script is an HTTP error. */
export async function mockApi(
  provider: Provider,
  script: Script,
  enforceRules: (call: ServedCall) => void,
): Promise<MockApi> {
  const model = scriptedModel(script);
  const bodies: JsonObject[] = [];
  const { url, close } = await listen((incoming, response) =>
    serveModelCall(incoming, response, async (call) => {
      if (call.provider !== provider) throw new Refusal(404, "Not found");
      bodies.push(call.body);
      enforceRules(call);
      return { ...(await model.complete(call.request)), model: call.id };
    }),
  );
  const baseUrl = provider === "openai" ? `${url}/v1` : url;
  const prefix = provider.toUpperCase();
  const env = { [`${prefix}_BASE_URL`]: baseUrl, [`${prefix}_API_KEY`]: MOCK_KEY };
  const connection = { baseUrl, apiKey: MOCK_KEY };
  return { connection, env, url: baseUrl, model, bodies, close, [Symbol.asyncDispose]: close };
}

export function demand(rule: unknown, message: string): asserts rule {
  if (!rule) throw new Refusal(400, message);
}
