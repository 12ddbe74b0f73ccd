import { messagesApi } from "../anthropic/api.ts";
import { chatApi } from "../openai/chat-api.ts";
import { responsesApi } from "../openai/responses-api.ts";
import type { Api } from "./api.ts";

const APIS = [messagesApi, chatApi, responsesApi];

/** The API that a request's path and query belong to. */
export function apiAt(url: string): Api | undefined {
  return APIS.find(({ path }) => url.split("?")[0]?.endsWith(path));
}
