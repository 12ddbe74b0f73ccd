import { type Json, type JsonObject, stringifyJson } from "@spanreel/trace";
import { Ajv2020, type ErrorObject } from "ajv/dist/2020.js";
import { LRUCache } from "lru-cache";
import { RE2JS } from "re2js";
import { REF_COUNTER, strictSchema } from "./strict-schema.ts";

/** Gives null if the schema itself is at fault, so that nothing can be said of the value. */
type Validator = (value: Json) => ErrorObject[] | null;

/** References that fan out can make a small schema take exponential time. */
const MAX_REFS_FOLLOWED = 200_000;

const byIdentity = new WeakMap<JsonObject, Validator>();
const byText = new LRUCache<string, Validator>({
  max: 1000,
  maxSize: 8_000_000,
  sizeCalculation: (_, text): number => text.length,
});

export function validatorFor(schema: JsonObject): Validator {
  const known = byIdentity.get(schema);
  if (known) return known;
  const text = stringifyJson(schema);
  const validator = byText.get(text) ?? compile(text);
  byText.set(text, validator);
  byIdentity.set(schema, validator);
  return validator;
}

function compile(schemaText: string): Validator {
  let refsFollowed = 0;
  // An instance keeps all that it has compiled, so each schema has its own, which goes when it is evicted.
  const ajv = new Ajv2020({
    allErrors: true,
    verbose: true,
    ownProperties: true,
    strict: false,
    meta: false,
    validateSchema: false,
    validateFormats: false,
    multipleOfPrecision: 9,
    logger: false,
    code: { regExp: Object.assign(linearRegExp, { code: "linearRegExp" }), optimize: false },
  }).addKeyword({
    keyword: REF_COUNTER,
    errors: false,
    validate(): boolean {
      if (++refsFollowed > MAX_REFS_FOLLOWED)
        throw new RangeError("The schema's references fan out too far.");
      return true;
    },
  });
  const validate = orNull(() => ajv.compile({ ...strictSchema(JSON.parse(schemaText)), $async: false }));
  return (value) => {
    refsFollowed = 0;
    // Through text, since a validator takes a bigint for no number at all.
    return (
      validate && orNull(() => (validate(JSON.parse(stringifyJson(value))) ? [] : (validate.errors ?? [])))
    );
  };
}

/** Schemas come from traces, so their patterns must not backtrack. One that needs to is not checked. */
function linearRegExp(pattern: string): { test(text: string): boolean; toString(): string } {
  const compiled = orNull(() => RE2JS.compile(RE2JS.translateRegExp(pattern)));
  return { test: (text) => compiled?.matcher(text).find() ?? true, toString: () => pattern };
}

function orNull<Value>(attempt: () => Value): Value | null {
  try {
    return attempt();
  } catch {
    return null;
  }
}
