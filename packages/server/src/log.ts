import { destination, type Logger, pino } from "pino";
import type { Environment } from "./config.ts";

/** One JSON object a line, on standard error. */
export function createLog({ SPANREEL_LOG_LEVEL: level }: Environment): Logger {
  return pino(
    {
      level,
      base: undefined,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
    },
    destination({ fd: 2, sync: true }),
  );
}
