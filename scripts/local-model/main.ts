// Serves a small model on this machine until it is interrupted: `npm run local-model -- [135M|360M|1.7B]`.
import { serveLocalModel } from "./llama-server.ts";

const PORT = 8080;

try {
  const { id, url } = await serveLocalModel(process.argv[2] ?? "1.7B", PORT);
  console.log(`${id} is ready. In another terminal:

  export OPENAI_BASE_URL=${url}
  npx spanreel run "What is in this folder?" --read-only --model "openai/${id}?actions=json"`);
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
