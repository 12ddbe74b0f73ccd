export type { Match } from "./find.ts";
export { createRedactor, type RedactOptions, type Redactor, type Replacement } from "./redactor.ts";
