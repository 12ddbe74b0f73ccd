import fc from "fast-check";
import { expect, it } from "vitest";
import { parseJson } from "../json.ts";
import { RecordParser } from "./record-parser.ts";

const TOOLS = '[{"name": "đọc", "description": "a ] and a \\" and a \\\\", "max": 9007199254740993}]';

it("gives the records that have one list of tools the same object, and keeps other lists apart", () => {
  const parser = new RecordParser();
  const texts = [TOOLS, "[]", TOOLS].map((tools, id) => `{"id": ${id}, "tools": ${tools}, "messages": []}`);
  const records = texts.map((text) => parser.parse(Buffer.from(text)));
  expect(records).toEqual(texts.map(parseJson));
  expect(records[2].tools).toBe(records[0].tools);
});

it("reads whatever the plain parser does, and fails as it does", () => {
  const key = fc.constantFrom('"tools":', '"tools": ', '"tools" :', '"a\\"tools":', '"id":', '"__proto__":');
  const value = fc.constantFrom(
    TOOLS,
    "[]",
    "[[1],2]",
    "[1",
    '["',
    "[1,]",
    "null",
    `{"tools":${TOOLS}}`,
    '"\\"tools\\":[]"',
  );
  const record = fc
    .array(fc.tuple(key, value), { maxLength: 3 })
    .map((members) => `{${members.map((member) => member.join(""))}}`);
  const outcomeOf = (parse) => {
    try {
      return Object.entries(parse());
    } catch (error) {
      return error.message;
    }
  };
  fc.assert(
    fc.property(fc.array(record), (texts) => {
      const parser = new RecordParser();
      for (const text of texts)
        expect(outcomeOf(() => parser.parse(Buffer.from(text)))).toEqual(outcomeOf(() => parseJson(text)));
    }),
    { seed: 7, numRuns: 500 },
  );
});
