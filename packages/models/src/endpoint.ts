import { messageOf, stringifyJson } from "@spanreel/trace";
import { z } from "zod";
import { ModelError } from "./model-error.ts";
import { isTransient, Refusal } from "./refusal.ts";

export interface Connection {
  apiKey?: string;
  baseUrl?: string;
}

const HOSTED = { anthropic: "https://api.anthropic.com", openai: "https://api.openai.com/v1" };
export type Provider = keyof typeof HOSTED;

const MAX_REASON_LENGTH = 500;

/** The APIs refuse half of a surrogate pair, which `JSON.stringify` writes as an escape. */
export function requestJson(body: object): string {
  return stringifyJson(body).replace(/\\\\|\\ud[89a-f][\da-f]{2}/g, (found) =>
    found === "\\\\" ? found : "\ufffd",
  );
}

/** Where a model is served, and what its failures mean. */
export class Endpoint {
  readonly provider: Provider;
  readonly id: string;
  readonly url: string;
  readonly key: string | null;
  /** The provider's own service, as opposed to a local server or a gateway. */
  readonly hosted: boolean;
  readonly #name: string;
  readonly #keyVariable: string;
  readonly #urlVariable: string;

  constructor(provider: Provider, id: string, { apiKey, baseUrl }: Connection) {
    this.provider = provider;
    this.id = id;
    this.#name = `${provider}/${id}`;
    this.#keyVariable = `${provider.toUpperCase()}_API_KEY`;
    this.#urlVariable = `${provider.toUpperCase()}_BASE_URL`;
    this.key = (apiKey ?? process.env[this.#keyVariable])?.trim() || null;
    this.url = ((baseUrl ?? process.env[this.#urlVariable])?.trim() || HOSTED[provider]).replace(/\/$/, "");
    this.hosted = this.url === HOSTED[provider];
  }

  /** Fails with a `ModelError` whose cause is what went wrong or, once aborted, with the signal's reason. */
  async attempt<Result>(work: () => Promise<Result>, signal: AbortSignal | undefined): Promise<Result> {
    this.#checkSetUp();
    try {
      return await work();
    } catch (error) {
      signal?.throwIfAborted();
      throw Object.defineProperty(this.#explain(error), "cause", { value: error });
    }
  }

  #checkSetUp(): void {
    if (this.hosted && !this.key) {
      const advice = `Set ${this.#keyVariable}, or point ${this.#urlVariable} at a server that needs none.`;
      throw new ModelError("auth", `${this.#name} needs an API key. ${advice}`);
    }
    if (!/^https?:\/\/[^@/]+(?:\/|$)/.test(this.url) || !URL.canParse(this.url)) {
      const advice = "It starts with http:// or https://, and holds no password.";
      throw new ModelError("unreachable", `${this.#urlVariable} is not a usable address. ${advice}`);
    }
  }

  #explain(error: unknown): ModelError {
    const where = `${this.#name} at ${this.url}`;
    if (error instanceof SyntaxError || error instanceof z.ZodError) {
      const fault = error instanceof z.ZodError ? z.prettifyError(error).replace(/\s+/g, " ") : error.message;
      const advice = `Check ${this.#urlVariable}.`;
      return new ModelError(
        "unreadable",
        `Cannot read the reply of ${where} (${this.#quote(fault)}). ${advice}`,
      );
    }
    if (!(error instanceof Refusal)) {
      const advice = `Check that the server is up, and ${this.#urlVariable}.`;
      return new ModelError(
        "unreachable",
        `Cannot reach ${where} (${this.#quote(rootCause(error))}). ${advice}`,
      );
    }
    const { status } = error;
    const answer = `${where} answered ${status ?? "with an error"}: ${this.#quote(error.message)}`;
    if (status === 401 || status === 403) {
      return new ModelError("auth", `${answer} (check ${this.#keyVariable})`, status);
    }
    if (status === 404) {
      return new ModelError(
        "unreachable",
        `${answer} (check the model's id, and ${this.#urlVariable})`,
        status,
      );
    }
    return new ModelError(
      status === null || isTransient(status) ? "unreachable" : "rejected",
      answer,
      status,
    );
  }

  /** Errors end up in traces and CI logs, and some servers repeat the key in theirs. */
  #quote(text: string): string {
    const isSecret = this.key !== null && this.key.length >= 8;
    return (isSecret ? text.replaceAll(this.key, "[API key]") : text).slice(0, MAX_REASON_LENGTH);
  }
}

function rootCause(error: unknown): string {
  if (error instanceof AggregateError) return rootCause(error.errors[0]);
  return error instanceof Error && error.cause ? rootCause(error.cause) : messageOf(error);
}
