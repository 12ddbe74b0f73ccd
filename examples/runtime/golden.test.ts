import { testGoldenSet } from "spanreel/vitest";

await testGoldenSet("golden-sets/healthy");
