import { createHmac } from "node:crypto";
import { describeKind, MODES } from "@spanreel/detect";
import type { AlertEvent, DueAlert } from "@spanreel/store/records/alerts";
import { messageOf } from "@spanreel/trace";

const TIMEOUT_MS = 10_000;

/** Posts an alert, signed as Standard Webhooks specifies. Gives why it failed, or null. */
export async function postAlert(
  { id, project, event, url, secret }: DueAlert,
  publicUrl: string,
): Promise<string | null> {
  const link = `${publicUrl}${pathOf(event)}${pathOf(event).includes("?") ? "&" : "?"}project=${project}`;
  const body = JSON.stringify({
    text: textOf(event, link),
    unfurl_links: false,
    id,
    project,
    link,
    ...event,
  });
  const timestamp = String(Math.floor(Date.now() / 1000));
  const signature = createHmac("sha256", Buffer.from(secret.replace("whsec_", ""), "base64"))
    .update(`${id}.${timestamp}.${body}`)
    .digest("base64");
  const headers = {
    "content-type": "application/json",
    "webhook-id": id,
    "webhook-timestamp": timestamp,
    "webhook-signature": `v1,${signature}`,
  };
  try {
    const response = await fetch(url, {
      method: "POST",
      headers,
      body,
      redirect: "manual",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    await response.body?.cancel();
    return response.ok ? null : `HTTP ${response.status}`;
  } catch (error) {
    return messageOf((error as Error).cause ?? error);
  }
}

function pathOf({ incidentId, mode }: AlertEvent): string {
  if (incidentId) return `/incidents/${incidentId}`;
  return mode ? `/traces?mode=${mode}` : "/";
}

function textOf({ type, mode, kind = "", agent, message, fix }: AlertEvent, link: string): string {
  const what = `${describeKind(kind)?.title ?? kind}${agent ? ` in ${agent}` : ""}`;
  const title = {
    "incident.opened": `New incident: ${what}`,
    "incident.reopened": `Incident reopened: ${what}`,
    "rate.exceeded": `${mode && MODES[mode].title} is past its limit`,
    test: "Test alert",
  }[type];
  return [
    inert(title),
    `\`\`\`${inert(message)}\`\`\``,
    fix && `Fix: ${inert(fix)}`,
    `<${link}|Open in Spanreel>`,
  ]
    .filter(Boolean)
    .join("\n");
}

/** A trace's text must not become a mention, a link or the end of its code block. */
function inert(text: string): string {
  return text
    .slice(0, 1000)
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;")
    .replaceAll("`", "'");
}
