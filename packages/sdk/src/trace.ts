export type { Finding, Run, Step, Summary } from "@spanreel/trace";
