import { messageOf } from "@spanreel/trace";
import { requirePeer } from "../peer.ts";

/** Turns texts into vectors, one for each. */
export type Embed = (texts: string[]) => Promise<number[][]>;

export interface LocalEmbeddingOptions {
  /** An ONNX model's name at Hugging Face, or the absolute path of its folder. Default: `Xenova/all-MiniLM-L6-v2`. */
  model?: string;
  /** Where the download is kept. Default: inside `node_modules`. */
  cacheDir?: string;
}

/** Imported through a variable, so that neither the compiler nor a user's bundler needs it to be installed. */
const TRANSFORMERS: string = "@huggingface/transformers";

type Extractor = (text: string, options: object) => Promise<{ data: Float32Array }>;

/** An embedding model that runs in this process. It is downloaded when it is first used. */
export function localEmbedding({
  model = "Xenova/all-MiniLM-L6-v2",
  cacheDir,
}: LocalEmbeddingOptions = {}): Embed {
  requirePeer(TRANSFORMERS, "4", "localEmbedding()");
  let loading: Promise<Extractor> | undefined;

  async function load(): Promise<Extractor> {
    try {
      const { pipeline } = await import(TRANSFORMERS);
      return await pipeline("feature-extraction", model, { dtype: "q8", cache_dir: cacheDir });
    } catch (cause) {
      loading = undefined;
      throw new Error(`The embedding model ${model} could not be loaded: ${messageOf(cause)}`, { cause });
    }
  }

  return async (texts) => {
    loading ??= load();
    const extract = await loading;
    const vectors: number[][] = [];
    // In a batch, a quantised model's vector for one text would depend on the others.
    for (const text of texts) vectors.push([...(await extract(text, { pooling: "mean" })).data]);
    return vectors;
  };
}

export function cosine(a: readonly number[] = [], b: readonly number[] = []): number {
  const dot = (x: readonly number[], y: readonly number[]): number =>
    x.reduce((sum, value, at) => sum + value * (y[at] ?? 0), 0);
  return dot(a, b) / (Math.sqrt(dot(a, a) * dot(b, b)) || 1);
}
