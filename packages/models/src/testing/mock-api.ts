import type { JsonObject } from "@spanreel/trace";
import type { Provider } from "../endpoint.ts";
import { Refusal } from "../refusal.ts";
import { type Script, type ScriptedModel, scriptedModel } from "../scripted.ts";
import { listen } from "../serving/loopback.ts";
import { ModelServer } from "../serving/model-server.ts";
import type { Received } from "../serving/served-call.ts";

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
  enforceRules: (received: Received) => void,
): Promise<MockApi> {
  const model = scriptedModel(script);
  const bodies: JsonObject[] = [];
  const server = new ModelServer(async (call) => {
    if (call.received.api.name !== provider) throw new Refusal(404, "Not found");
    bodies.push(call.received.body);
    enforceRules(call.received);
    return { ...(await model.complete(call.request())), model: call.id };
  });
  const { url, close } = await listen((incoming, response) => server.handle(incoming, response));
  const baseUrl = provider === "openai" ? `${url}/v1` : url;
  const prefix = provider.toUpperCase();
  const env = { [`${prefix}_BASE_URL`]: baseUrl, [`${prefix}_API_KEY`]: MOCK_KEY };
  const connection = { baseUrl, apiKey: MOCK_KEY };
  return { connection, env, url: baseUrl, model, bodies, close, [Symbol.asyncDispose]: close };
}

export function demand(rule: unknown, message: string): asserts rule {
  if (!rule) throw new Refusal(400, message);
}
