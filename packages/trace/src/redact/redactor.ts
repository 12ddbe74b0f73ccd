import type { Json } from "../json.ts";
import type { Attributes, AttributeValue, Batch, Source, Span, SpanEvent } from "../span.ts";
import { COMMON_SECRETS, isSecretField } from "./common-secrets.ts";
import { findMatches, type Match } from "./find.ts";
import { isJsonText, type Rewriter, rewriteJsonText } from "./json-text.ts";
import { PERSONAL_DATA } from "./personal-data.ts";
import { placeholderFor } from "./placeholder.ts";
import { knownSecretRules, patternRule, type Rule } from "./rule.ts";

export interface RedactOptions {
  /** API keys, tokens, private keys and passwords, known by their form or their name. On by default. */
  common?: boolean;
  /** Values that are known to be secret. */
  secrets?: readonly string[];
  /** What else to hide. If a pattern has a group named `secret`, only that group is hidden. */
  patterns?: readonly RegExp[];
  /** E-mail addresses, phone numbers, card numbers, IBANs and US social security numbers. */
  personalData?: boolean;
  /** Keeps anyone who lacks it from testing a guess against a placeholder. Default: `SPANREEL_REDACTION_KEY`. */
  key?: string;
}

export interface Replacement {
  kind: string;
  placeholder: string;
  count: number;
}

/** A redactor remembers each value that it has replaced, so make one for each run or request. */
export function createRedactor(options: RedactOptions = {}): Redactor {
  return new Redactor(options);
}

/** Replacing one match can put its neighbour at the edge of a word, so changed text is read again. */
const MAX_PASSES = 4;

export class Redactor {
  readonly #options: RedactOptions;
  readonly #rules: readonly Rule[];
  readonly #cue: RegExp;
  readonly #replacements = new Map<string, Replacement>();
  readonly #sources = new WeakMap<Source, Source>();
  readonly #rewriter: Rewriter = {
    string: (value, name) => this.#field(value, name),
    number: (digits, name) => (this.#isWholeSecret(digits, name) ? this.#replace("secret", digits) : digits),
  };

  constructor(options: RedactOptions) {
    this.#options = { ...options, key: options.key ?? process.env.SPANREEL_REDACTION_KEY };
    this.#rules = [
      ...(options.common === false ? [] : COMMON_SECRETS),
      ...knownSecretRules(options.secrets ?? []),
      ...(options.personalData ? PERSONAL_DATA : []),
      ...(options.patterns ?? []).map(patternRule),
    ];
    const cues = new Set(this.#rules.map((rule) => rule.cue?.source ?? ""));
    this.#cue = new RegExp([...cues].join("|"), "i");
  }

  /** Where the secrets in some text are. Nothing is replaced or counted. */
  find(text: string): Match[] {
    return this.#cue.test(text) ? findMatches(text, this.#rules) : [];
  }

  /** Text that is JSON stays JSON. */
  text(text: string): string {
    if (!this.#cue.test(text)) return text;
    return isJsonText(text) ? rewriteJsonText(text, this.#rewriter) : this.#prose(text);
  }

  json<Value extends Json>(value: Value): Value {
    return this.#value(value) as Value;
  }

  attributes(attributes: Attributes): Attributes {
    return this.#value(attributes) as Attributes;
  }

  span(span: Span): Span {
    return {
      ...span,
      name: this.text(span.name),
      status: { ...span.status, message: this.text(span.status.message) },
      attributes: this.attributes(span.attributes),
      events: span.events.map((event) => this.#event(event)),
      links: span.links.map((link) => ({ ...link, attributes: this.attributes(link.attributes) })),
      source: this.#source(span.source),
    };
  }

  batch({ spans, logs }: Batch): Batch {
    return {
      spans: spans.map((span) => this.span(span)),
      logs: logs.map((log) => ({ ...log, event: this.#event(log.event) })),
    };
  }

  /** What has been replaced so far, a distinct value an entry. */
  replaced(): Replacement[] {
    return [...this.#replacements.values()].map((replacement) => ({ ...replacement }));
  }

  #event(event: SpanEvent): SpanEvent {
    return { ...event, name: this.text(event.name), attributes: this.attributes(event.attributes) };
  }

  /** Spans that shared a source still do. */
  #source(source: Source): Source {
    const redacted = this.#sources.get(source) ?? {
      resource: this.attributes(source.resource),
      scope: { ...source.scope, attributes: this.attributes(source.scope.attributes) },
    };
    this.#sources.set(source, redacted);
    return redacted;
  }

  #value(value: AttributeValue, name?: string): AttributeValue {
    if (typeof value === "string") return this.#field(value, name);
    if (typeof value === "number" || typeof value === "bigint") {
      return this.#isWholeSecret(String(value), name) ? this.#replace("secret", String(value)) : value;
    }
    if (typeof value !== "object" || value === null || value instanceof Uint8Array) return value;
    if (Array.isArray(value)) return value.map((item) => this.#value(item, name));
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [this.text(key), this.#value(item, key)]),
    );
  }

  #field(value: string, name?: string): string {
    return this.#isWholeSecret(value, name) ? this.#prose(value, [WHOLE_VALUE]) : this.text(value);
  }

  #isWholeSecret(value: string, name?: string): boolean {
    if (this.#options.secrets?.includes(value)) return true;
    return name !== undefined && this.#options.common !== false && isSecretField(name, value);
  }

  #prose(text: string, moreRules: readonly Rule[] = []): string {
    const rules = [...this.#rules, ...moreRules];
    for (let pass = 0; pass < MAX_PASSES; pass++) {
      const matches = findMatches(text, rules);
      if (matches.length === 0) break;
      let result = "";
      let copied = 0;
      for (const { kind, start, end } of matches) {
        result += text.slice(copied, start) + this.#replace(kind, text.slice(start, end));
        copied = end;
      }
      text = result + text.slice(copied);
    }
    return text;
  }

  #replace(kind: string, value: string): string {
    const replacement = this.#replacements.get(value) ?? {
      kind,
      placeholder: placeholderFor(value, this.#options.key),
      count: 0,
    };
    replacement.count++;
    this.#replacements.set(value, replacement);
    return replacement.placeholder;
  }
}

const WHOLE_VALUE: Rule = { kind: "secret", pattern: /.+/gs };
