import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { span, TRACE_ID } from "../testing/spans.ts";
import { decodeTraces, encodeResponse, encodeTraces, tracesToJson } from "./index.ts";

const text = fc.string({ unit: "binary" });
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc
      .oneof(
        text,
        fc.boolean(),
        fc.double(),
        fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n),
        fc.uint8Array(),
        fc.constant(null),
      )
      .filter((v) => !Object.is(v, -0)),
    fc.array(tie("value"), { maxLength: 3 }),
    fc.dictionary(text, tie("value"), { maxKeys: 3, noNullPrototype: true }),
  ),
}));
const attributes = fc.dictionary(text, value, { maxKeys: 4, noNullPrototype: true });
const time = fc.bigInt(0n, 2n ** 63n - 1n);
const spans = fc
  .array(
    fc.record({
      name: text,
      attributes,
      startTime: time,
      endTime: time,
      events: fc.array(fc.record({ name: text, time, attributes }), { maxLength: 2 }),
    }),
    { maxLength: 4 },
  )
  .map((fields) => fields.map((more, n) => span(n + 1, n || null, {}, more)));

const json = (request) => decodeTraces(Buffer.from(JSON.stringify(request)), "json");
const withSpan = (fields) => ({
  resourceSpans: [
    { scopeSpans: [{ spans: [{ traceId: TRACE_ID, spanId: "00f067aa0ba902b7", ...fields }] }] },
  ],
});

it.each(["json", "protobuf"])("gives back any spans from %s", (encoding) => {
  fc.assert(
    fc.property(
      spans,
      (sent) => void expect(decodeTraces(encodeTraces(sent, encoding), encoding).spans).toEqual(sent),
    ),
    { seed: 2 },
  );
});

it("answers any bytes with spans or a plain refusal", () => {
  const valid = encodeTraces([span(1, null, { a: "b", c: [1n] })], "protobuf");
  const damaged = fc
    .tuple(fc.nat(valid.length - 1), fc.nat(255))
    .map(([at, byte]) => Uint8Array.from(valid).fill(byte, at, at + 1));
  fc.assert(
    fc.property(fc.oneof(damaged, fc.uint8Array()), (body) => {
      try {
        return Array.isArray(decodeTraces(body, "protobuf").spans);
      } catch (error) {
        return error.message.startsWith("Not OTLP");
      }
    }),
    { seed: 3, numRuns: 1000 },
  );
});

describe("JSON as exporters write it", () => {
  it("keeps large numbers exact, quoted or not", () => {
    const body = JSON.stringify(
      withSpan({ startTimeUnixNano: "T", attributes: [{ key: "n", value: { intValue: "N" } }] }),
    )
      .replace('"T"', "1790000000123456789")
      .replace('"N"', "9007199254740993");
    expect(decodeTraces(Buffer.from(body), "json").spans[0]).toMatchObject({
      startTime: 1790000000123456789n,
      attributes: { n: 9007199254740993n },
    });
  });

  it("takes base64 and upper-case ids, and enum names", () => {
    const fields = {
      traceId: Buffer.from(TRACE_ID, "hex").toString("base64"),
      spanId: "00F067AA0BA902B7",
      status: { code: "STATUS_CODE_ERROR" },
    };
    expect(json(withSpan(fields)).spans[0]).toMatchObject({
      traceId: TRACE_ID,
      spanId: "00f067aa0ba902b7",
      status: { code: 2 },
    });
  });

  it("takes Tempo's names", () => {
    const [{ scopeSpans }] = withSpan({}).resourceSpans;
    expect(json({ batches: [{ instrumentationLibrarySpans: scopeSpans }] }).spans).toHaveLength(1);
  });
});

it("rejects a bad span alone, and says why", () => {
  const deep = Array.from({ length: 70 }).reduce((inner) => [inner], "x");
  const { spans: kept, rejected } = json(tracesToJson([span(1, null), span(0, null), span(2, 1, { deep })]));
  expect(kept).toHaveLength(1);
  expect(JSON.parse(Buffer.from(encodeResponse("traces", rejected, "json")).toString())).toEqual({
    partialSuccess: { rejectedSpans: 2, errorMessage: "traceId or spanId is missing or all zeros" },
  });
});
