import { describeKind, MODES } from "@spanreel/detect";
import type { AlertEvent, DueAlert } from "@spanreel/store/alerts/outbox";
import { withoutControls } from "@spanreel/trace";

const METRICS = { errorRate: "The error rate", costUsd: "The cost", p95Ms: "The p95 latency" };

/** What is posted: the `text` that Slack shows, and the event's own fields. */
export function bodyOf({ id, project, event }: DueAlert, publicUrl: string): string {
  const [path, query] = placeOf(event);
  const link = `${publicUrl}${path}?${new URLSearchParams({ ...query, project })}`;
  return JSON.stringify(
    { text: textOf(event, link), unfurl_links: false, id, project, link, ...event },
    // A receiver may well print the alert on a terminal.
    (_, value) => (typeof value === "string" ? withoutControls(value) : value),
  );
}

function placeOf({
  running,
  traceId,
  incidentId,
  mode,
  agent,
  metric,
  score,
}: AlertEvent): [string, object?] {
  // A run that is still going may yet be filed under another incident.
  if (running) return [`/traces/${traceId}`];
  if (incidentId) return [`/incidents/${incidentId}`];
  if (score) return ["/traces", { score }];
  if (mode) return ["/traces", { mode }];
  return [metric ? "/traces" : "/", agent ? { agent } : {}];
}

function textOf(
  { type, mode, kind = "", agent, metric, running, message, fix }: AlertEvent,
  link: string,
): string {
  const what = `${describeKind(kind)?.title ?? kind}${agent ? ` in ${agent}` : ""}${running ? ", still running" : ""}`;
  const title = {
    "incident.opened": `New incident: ${what}`,
    "incident.reopened": `Incident reopened: ${what}`,
    "rate.exceeded": `${mode && MODES[mode].title} is past its limit`,
    "limit.exceeded": `${metric && METRICS[metric]} of ${agent ?? "runs with no agent"} is past its limit`,
    "score.exceeded": "A score is past its limit",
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
