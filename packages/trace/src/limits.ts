const MIB = 1024 * 1024;

/** Past these, input is refused. docs/sending-traces.md and docs/importing.md list them. */
export const LIMITS = {
  /** One request, before and after gunzip. */
  bodyBytes: 64 * MIB,
  /** One record of a file: a line, an element of an array, or the file's only object. */
  recordBytes: 256 * MIB,
  /** Levels of arrays and objects in an attribute's value. */
  nesting: 64,
  /** Levels in any JSON text. OTLP's JSON spends four on each level of an attribute. */
  jsonNesting: 512,
  spansPerTrace: 100_000,
} as const;
