import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdir, rename, rm, writeFile } from "node:fs/promises";
import { availableParallelism, homedir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { SOURCE_FILES, toGguf } from "./to-gguf.ts";

export const SIZES = ["135M", "360M", "1.7B"];

export interface LocalModel extends AsyncDisposable {
  id: string;
  url: string;
}

const CACHE = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "spanreel");
const HUB = process.env.HF_ENDPOINT ?? "https://huggingface.co";

/** Serves one of Hugging Face's SmolLM2 models with llama.cpp, whose programs have to be on the PATH. */
export async function serveLocalModel(size: string, port: number): Promise<LocalModel> {
  if (!SIZES.includes(size)) throw new Error(`The sizes are ${SIZES.join(", ")}, and not ${size}.`);
  try {
    execFileSync("llama-server", ["--version"], { stdio: "ignore" });
  } catch {
    throw new Error("llama-server is not on the PATH. Install llama.cpp, from Homebrew or conda-forge.");
  }
  const id = `SmolLM2-${size}-Instruct`;
  const threads = process.env.LLAMA_ARG_THREADS ?? availableParallelism();
  const flags = `--alias ${id} --host 127.0.0.1 --port ${port} --ctx-size 4096 --parallel 1 --threads ${threads}`;
  const server = spawn("llama-server", ["--model", await weightsOf(id), ...flags.split(" ")], {
    stdio: "ignore",
  });
  const ended = once(server, "exit");
  const url = `http://127.0.0.1:${port}`;
  while (!(await fetch(`${url}/health`).catch(() => null))?.ok) {
    if (server.exitCode !== null) throw new Error(`llama-server did not start. Is port ${port} taken?`);
    await setTimeout(200);
  }
  return {
    id,
    url: `${url}/v1`,
    async [Symbol.asyncDispose](): Promise<void> {
      server.kill();
      await ended;
    },
  };
}

/** Downloads a model the first time, and keeps it with 8 bits a weight. */
async function weightsOf(id: string): Promise<string> {
  const [path, scratch] = [join(CACHE, `${id}-Q8_0.gguf`), join(CACHE, id)];
  if (existsSync(path)) return path;
  console.error(`Downloading ${id} into ${CACHE}…`);
  await mkdir(scratch, { recursive: true });
  for (const name of SOURCE_FILES) {
    const response = await fetch(`${HUB}/HuggingFaceTB/${id}/resolve/main/${name}`);
    if (!response.ok || !response.body) throw new Error(`${response.url} answered ${response.status}.`);
    await writeFile(join(scratch, name), response.body);
  }
  const [whole, small] = [join(scratch, "whole.gguf"), join(scratch, "small.gguf")];
  await toGguf(scratch, whole);
  execFileSync("llama-quantize", [whole, small, "Q8_0"], { stdio: "ignore" });
  await rename(small, path);
  await rm(scratch, { recursive: true });
  return path;
}
