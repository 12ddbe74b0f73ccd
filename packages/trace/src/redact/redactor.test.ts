import fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { Span } from "../span.ts";
import { createRedactor } from "./index.ts";

// Assembled here, so that no scanner takes this file for a leak.
const body = "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8";
const apiKey = `sk-ant-api03-${body}`;
const pem = (label: string) => `-----BEGIN ${label}-----\n${body}\n${body}==\n-----END ${label}-----`;
const masked = (text: string) => text.replace(/\[REDACTED:[\da-f]{12}\]/g, "#");

describe("common secrets", () => {
  test.each([
    [`use ${apiKey}.`, "use #."],
    [`AKIA${"IOSFODNN7EXAMPLE"} ghp_${body} xoxb-${body} sk_live_${body} AIza${body}`, "# # # # #"],
    [`eyJ${body}.eyJ${body}.${body}`, "#"],
    [`before\n${pem("RSA PRIVATE KEY")}\nafter`, "before\n#\nafter"],
    ["postgres://app:p@ss@db.internal/main", "postgres://app:#@db.internal/main"],
    [`curl -H "Authorization: Bearer ${body}" x`, 'curl -H "Authorization: Bearer #" x'],
    ["Authorization: Basic dXNlcjpwYXNz", "Authorization: Basic #"],
    ["DB_PASSWORD=swordfish\r\nPORT=80", "DB_PASSWORD=#\r\nPORT=80"],
    ["db:\n  password: tulip\n  user: app", "db:\n  password: #\n  user: app"],
    ["connect(password='two words', retries=2)", "connect(password='#', retries=2)"],
    ["/v1?api_key=abcd1234&page=2", "/v1?api_key=#&page=2"],
    [`DEPLOY_TOKEN=${body}`, "DEPLOY_TOKEN=#"],
    ["My password is hunter22.", "My password is #."],
    [String.raw`cut short: {"text":"line\n${apiKey}`, String.raw`cut short: {"text":"line\n#`],
  ])("hides %j", (text, expected) => {
    expect(masked(createRedactor().text(text))).toBe(expected);
  });

  test.each([
    "pip install sk-learn-pipeline-examples-extra for the task-runner-2024-configuration",
    "It uses Bearer authentication. Forgot your password: please reset it.",
    "interface Login {\n  password: string\n}\napi_key = os.environ['KEY']\nsecret = config.secret",
    'PASSWORD=$DB_PASSWORD\napi_key: "<your key>"\npassword: ********',
    '{"max_tokens": 4096, "next_page_token": "CiAKGjBpNDd2", "password": {"type": "string"}}',
    "http://localhost:8080/a@b commit 9fceb02d0ae598e95dc970b74767f19372d61af8 ada@example.com",
    pem("PUBLIC KEY"),
  ])("leaves %j", (text) => {
    expect(createRedactor().text(text)).toBe(text);
  });
});

test("hides a known secret however it is spelled", () => {
  const secret = 'blue "moon"/7';
  const spellings = [
    secret,
    encodeURIComponent(secret),
    btoa(secret),
    JSON.stringify(JSON.stringify([secret])),
  ];
  const redactor = createRedactor({ secrets: [secret, ""], common: false });
  expect(spellings.map((text) => masked(redactor.text(text)))).toEqual(["#", "#", "#==", '"[\\"#\\"]"']);
});

test("hides a user's pattern, or only its group named secret", () => {
  const redactor = createRedactor({ patterns: [/emp-\d+/i, /pin (?<secret>\d+)/, /z*/] });
  expect(masked(redactor.text("EMP-12 has pin 9921"))).toBe("# has pin #");
});

test("hides personal data on request, and not numbers that only resemble it", () => {
  const redactor = createRedactor({ personalData: true });
  const personal = "zoë@example.com, +44 20 7946 0958, (415) 555-0132, 4242 4242 4242 4242, 078-05-1120";
  expect(masked(redactor.text(`${personal}, GB82 WEST 1234 5698 7654 32`))).toBe("#, #, #, #, #, #");
  const other = "order 4242424242424241 at 2026-01-02T10:00:00+01:00, 1767348000000 ms, react@19.3.1";
  expect(redactor.text(other)).toBe(other);
});

test("JSON in text stays JSON with its layout, and a value gets one placeholder at any depth", () => {
  const redactor = createRedactor();
  const { password } = redactor.json({ password: 'a"b\nc' });
  const inner = JSON.stringify({ password: 'a"b\nc' });
  expect(redactor.text(`{ "id": 12345678901234567890,\n  "arguments": ${JSON.stringify(inner)} }`)).toBe(
    `{ "id": 12345678901234567890,\n  "arguments": ${JSON.stringify(JSON.stringify({ password }))} }`,
  );
  expect(masked(redactor.text('{"password":123456}'))).toBe('{"password":"#"}');
});

test("treats __proto__ as a key like any other", () => {
  const redacted = createRedactor().json(JSON.parse(`{"__proto__":{"note":"${apiKey}"}}`));
  expect(masked(JSON.stringify(redacted))).toBe('{"__proto__":{"note":"#"}}');
});

test("placeholders are stable, differ between secrets and between keys, and are reported", () => {
  const redactor = createRedactor({ key: "" });
  const [first, second] = [apiKey, `${apiKey}x`, apiKey].map((text) => redactor.text(text));
  expect(first).toBe("[REDACTED:17889af41937]");
  expect(second).not.toBe(first);
  expect(createRedactor({ key: "ours" }).text(apiKey)).not.toBe(first);
  expect(redactor.replaced()).toEqual([
    { kind: "api-key", placeholder: first, count: 2 },
    { kind: "api-key", placeholder: second, count: 1 },
  ]);
});

test("redacts every part of a span and leaves the original alone", () => {
  const attributes = { note: apiKey, count: 3n, "http.request.header.cookie": ["sid=1"] };
  const span: Span = {
    traceId: "a".repeat(32),
    spanId: "b".repeat(16),
    parentSpanId: null,
    name: `GET ${apiKey}`,
    kind: 1,
    startTime: 1n,
    endTime: 2n,
    status: { code: 2, message: apiKey },
    attributes,
    droppedAttributes: 0,
    events: [{ name: apiKey, time: 1n, attributes }],
    links: [{ traceId: "c".repeat(32), spanId: "d".repeat(16), attributes }],
    source: { resource: attributes, scope: { name: "app", version: "1", attributes } },
  };
  const { spans } = createRedactor().batch({ spans: [span, span], logs: [] });
  const written = JSON.stringify(spans, (_, value) => (typeof value === "bigint" ? String(value) : value));
  expect(written).not.toMatch(/sk-ant|sid=1/);
  expect(spans[0].attributes.count).toBe(3n);
  expect(spans[0].source).toBe(spans[1].source);
  expect(span.attributes.note).toBe(apiKey);
});

test("redacting twice changes nothing", () => {
  const pieces = [
    apiKey,
    "password",
    "=",
    ": ",
    '"',
    " ",
    "\n",
    "RED",
    "tulip7",
    "://u:",
    "@",
    "a.io",
    "{",
    "}",
  ];
  const texts = fc.array(fc.constantFrom(...pieces, "Bearer ", "1234"), { maxLength: 14 });
  fc.assert(
    fc.property(texts, (parts) => {
      const redactor = createRedactor({
        secrets: ["RED"],
        patterns: [/\d{4}/],
        personalData: true,
        key: "k",
      });
      const once = redactor.json({ text: parts.join(""), password: parts.join("") });
      expect(redactor.json(once)).toEqual(once);
    }),
    { numRuns: 3000 },
  );
});
