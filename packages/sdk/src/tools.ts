export * from "@spanreel/tools";
