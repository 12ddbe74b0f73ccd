import type { Rule } from "./rule.ts";

// Every pattern here starts at a literal or at the edge of a word, and bounds what it reads. That keeps
// redaction linear, and a very long word from overflowing the matcher's stack.

/** Not inside a word, unless the letter before is that of an escape such as `\n` or `%3D`. */
const WORD_START = String.raw`(?:(?<![\w-])|(?<=\\[nrt]|%[\dA-F]{2}))`;

/** A credential that its issuer marks with a prefix. */
function prefixed(kind: string, prefix: RegExp, rest: RegExp, accept?: Rule["accept"]): Rule {
  const pattern = new RegExp(`${WORD_START}(?:${prefix.source})${rest.source}`, "g");
  return { kind, pattern, cue: new RegExp(`(?:${prefix.source})[\\w-]{10}`, "i"), accept };
}

/** Tells `sk-3fA9…` from `sk-learn-pipeline-examples`, and `Bearer x7Kq…` from `Bearer authentication`. */
const looksRandom = (value: string): boolean => /\d|.[A-Z]/.test(value);

const TOKENS: Rule[] = [
  prefixed("api-key", /sk-/, /[\w-]{20,8192}/, looksRandom),
  prefixed("api-key", /gsk_|xai-|hf_|r8_|pplx-/, /[A-Za-z\d]{30,8192}/),
  prefixed("aws-key", /AKIA|ASIA/, /[A-Z\d]{16}(?![A-Za-z\d])/),
  prefixed("google-key", /AIza|ya29\.|GOCSPX-/, /[\w-]{28,8192}/),
  prefixed("github-token", /gh[pousr]_|github_pat_/, /\w{30,8192}/),
  prefixed("gitlab-token", /glpat-/, /[\w-]{20,8192}/),
  prefixed("slack-token", /xox[abeprs]-|xapp-/, /[\w-]{10,8192}/),
  prefixed("stripe-key", /[sr]k_live_|[sr]k_test_|whsec_/, /\w{16,8192}/),
  prefixed("sendgrid-key", /SG\./, /[\w-]{20,24}\.[\w-]{39,8192}/),
  prefixed("registry-token", /npm_|pypi-AgE/, /[A-Za-z\d][\w-]{35,8192}/, looksRandom),
  { kind: "jwt", cue: /eyJ/i, pattern: /(?<![\w-])eyJ[\w-]{8,8192}\.eyJ[\w-]{4,8192}\.[\w-]{0,8192}/g },
  {
    kind: "webhook",
    cue: /hooks/i,
    pattern: /(?:hooks\.slack\.com\/services|discord\.com\/api\/webhooks)\/(?<secret>[\w/-]{20,8192})/dg,
  },
  {
    kind: "private-key",
    cue: /PRIVATE KEY/i,
    // The end line is optional, because a key that was cut short is still worth hiding.
    pattern:
      /-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----(?:[\w\s+/=\\:,.]|-(?!-)){16,16384}(?:-----END [A-Z ]{1,40}-----)?/g,
  },
  {
    kind: "token",
    cue: /bearer /i,
    pattern: /\bBearer (?<secret>[\w.~+/-]{12,8192}=*)/dgi,
    accept: (value) => looksRandom(value) && !isStandIn(value),
  },
  {
    kind: "token",
    cue: /authorization/i,
    pattern:
      /authorization[\\"' ]{0,3}[:=][\\"' ]{0,3}(?:basic|bearer|token) (?<secret>[\w.~+/-]{6,8192}=*)/dgi,
    accept: (value) => !isStandIn(value),
  },
  {
    kind: "password",
    cue: /:\\*\/\\*\/[^\s/:@]*:/,
    pattern: /:\/\/[^\s/:@"'[]{0,256}:(?<secret>[^\s/"\\]{1,256})@/dg,
    accept: (value) => !isStandIn(value) && value !== "password",
  },
];

/** How the name of a secret ends. A bare `token` or `key` is more often a page's or a map's. */
const NAME = [
  "pass(?:word|wd|phrase)",
  "secret",
  "(?:api|access|secret|private|account|signing|encryption)[_-]?key",
  "(?:api|access|auth|refresh|session|bearer|bot|private|github|gitlab|slack|npm|hf|vault)[_-]?token",
].join("|");

const SECRET_FIELD = new RegExp(`(?:${NAME}|(?:^|[.-])cookie)$`, "i");
const NAME_CUE = new RegExp(String.raw`(?:${NAME}|cookie)[\\"' \t]{0,24}[:=]|password `, "i");
const ASSIGNED = String.raw`(?:${NAME})\\?["']?[ \t]{0,8}[:=][ \t]{0,8}`;

/** `$DB_PASSWORD`, `<your key>`, `YOUR_API_KEY`, `****` and the like stand where a secret would. */
function isStandIn(value: string): boolean {
  return /^(?:\$[{(]|\$[A-Z_]+$|\{\{|<.*>$|%\w+%$|your[_ -]|[*x.•]+$|\[redacted)/i.test(value);
}

/** In source code and schemas, a secret's name is followed by a type or an expression. */
function isCode(value: string): boolean {
  return /^(?:string|number|boolean|null|none|undefined|true|false|required|optional|password)$|^[a-z_.]+[([]|^[a-z_]+\.[a-z_.]+$/i.test(
    value,
  );
}

const isLiteral = (value: string): boolean => !isStandIn(value) && !isCode(value);

function assigned(source: string, accept: Rule["accept"]): Rule {
  return { kind: "secret", cue: NAME_CUE, pattern: new RegExp(source, "dgi"), accept };
}

const BARE_VALUE = String.raw`(?<secret>[^\s"'\\&,;=:{[(][^\s"'\\&,;]{3,4096})`;

const ASSIGNMENTS: Rule[] = [
  assigned(String.raw`${ASSIGNED}(\\?["'])(?<secret>(?:(?!\1).){4,1024})\1`, (value) => !isStandIn(value)),
  // A plain word counts only where it ends the setting: "password: please reset it" is a sentence.
  assigned(
    `${ASSIGNED}${BARE_VALUE}`,
    (value, following) => isLiteral(value) && (/\d/.test(value) || /^(?:$|[\r\n&]|\\n)/.test(following)),
  ),
  assigned(String.raw`(?:password is|--password) (?<secret>[^\s"'\\]{5,256}[^\s"'\\.,;])`, (value) =>
    /\d/.test(value),
  ),
  {
    kind: "secret",
    cue: /_TOKEN=/i,
    pattern: /(?<!PAGE|NEXT)_TOKEN=["']?(?<secret>[\w.~+/-]{8,8192}=*)/dg,
    accept: isLiteral,
  },
];

export const COMMON_SECRETS: readonly Rule[] = [...TOKENS, ...ASSIGNMENTS];

/** Whether a JSON field or an attribute is a secret by its name alone, as `{ "password": "tulip" }` is. */
export function isSecretField(name: string, value: string): boolean {
  if (/authorization$/i.test(name)) return /^(?:basic|token) \S+$/i.test(value);
  return SECRET_FIELD.test(name) && value.trim() !== "" && !isStandIn(value);
}
