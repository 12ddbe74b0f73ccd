import { html } from "hono/html";
import type { HttpError } from "./http-error.ts";

/** A refusal as a person should see it. It needs neither the database nor the web app, since either may be the cause. */
export function errorPage({ status, message, headers }: HttpError): Response {
  const page = html`<!doctype html>
    <html lang="en">
      <meta name="viewport" content="width=device-width" />
      <meta name="color-scheme" content="light dark" />
      <title>Spanreel</title>
      <main style="font-family: system-ui; max-width: 28rem; margin: 15vh auto; padding: 1rem">
        <h1>This page cannot be shown</h1>
        <p>${message.replaceAll("`", "")}</p>
        <p><a href="/">Back to Spanreel</a></p>
      </main>
    </html>`;
  return new Response(String(page), {
    status,
    headers: { ...headers, "content-type": "text/html; charset=utf-8" },
  });
}
