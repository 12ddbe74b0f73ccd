// SmolLM2 is published as safetensors, and llama.cpp reads GGUF. Its own converter would need Python and PyTorch.
import { open, readFile } from "node:fs/promises";
import { join } from "node:path";
import {
  GGMLQuantizationType,
  type GGUFTypedMetadata,
  GGUFValueType,
  serializeGgufMetadata,
} from "@huggingface/gguf";

interface Tensor {
  name: string;
  shape: number[];
  start: number;
  end: number;
}

const ALIGNMENT = 32;
const [NORMAL_TOKEN, CONTROL_TOKEN] = [1, 3];
const NAMES = {
  "model.embed_tokens": "token_embd",
  "model.norm": "output_norm",
  "model.layers": "blk",
  input_layernorm: "attn_norm",
  post_attention_layernorm: "ffn_norm",
  "self_attn.q_proj": "attn_q",
  "self_attn.k_proj": "attn_k",
  "self_attn.v_proj": "attn_v",
  "self_attn.o_proj": "attn_output",
  "mlp.gate_proj": "ffn_gate",
  "mlp.up_proj": "ffn_up",
  "mlp.down_proj": "ffn_down",
};

export const SOURCE_FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"];

/** Converts a folder that holds the `SOURCE_FILES` of a SmolLM2 model, whose weights are bfloat16. */
export async function toGguf(folder: string, target: string): Promise<void> {
  const [config, tokenizer, { chat_template }] = await Promise.all(
    SOURCE_FILES.slice(0, 3).map(async (name) => JSON.parse(await readFile(join(folder, name), "utf8"))),
  );
  await using source = await open(join(folder, "model.safetensors"));
  const bytesAt = async (start: number, end: number): Promise<Buffer> =>
    (await source.read(Buffer.alloc(end - start), 0, end - start, start)).buffer;
  const dataStart = 8 + Number((await bytesAt(0, 8)).readBigUInt64LE());
  const { __metadata__, ...listed } = JSON.parse(String(await bytesAt(8, dataStart)));
  const tensors = Object.keys(listed).map((key): Tensor => {
    const { shape, data_offsets } = listed[key];
    const name = Object.entries(NAMES).reduce((renamed, [from, to]) => renamed.replace(from, to), key);
    return { name, shape, start: dataStart + data_offsets[0], end: dataStart + data_offsets[1] };
  });

  const metadata = metadataOf(config, tokenizer, chat_template, tensors.length);
  const header = Buffer.concat([serializeGgufMetadata(metadata, { alignment: 1 }), ...indexOf(tensors)]);
  await using output = await open(target, "w");
  await output.writeFile(Buffer.concat([header], Math.ceil(header.length / ALIGNMENT) * ALIGNMENT));
  for (const { name, shape, start, end } of tensors) {
    const bytes = await bytesAt(start, end);
    const headSize = config.hidden_size / config.num_attention_heads;
    if (shape.length === 1) await output.writeFile(toFloat32(bytes));
    else await output.writeFile(/attn_[qk]\./.test(name) ? interleaved(bytes, shape, headSize) : bytes);
  }
}

function metadataOf(
  config: Record<string, number>,
  tokenizer: { model: { vocab: Record<string, number>; merges: string[] }; added_tokens: { id: number }[] },
  template: string,
  tensors: number,
): GGUFTypedMetadata {
  const { STRING, UINT32, UINT64, INT32, FLOAT32, BOOL, ARRAY } = GGUFValueType;
  const { vocab, merges } = tokenizer.model;
  const tokens = Object.entries(vocab)
    .sort(([, a], [, b]) => a - b)
    .map(([token]) => token);
  const added = new Set(tokenizer.added_tokens.map(({ id }) => id));
  const kinds = tokens.map((_, id) => (added.has(id) ? CONTROL_TOKEN : NORMAL_TOKEN));
  const fields = {
    version: [UINT32, 3],
    tensor_count: [UINT64, BigInt(tensors)],
    "general.architecture": [STRING, "llama"],
    "llama.block_count": [UINT32, config.num_hidden_layers],
    "llama.context_length": [UINT32, config.max_position_embeddings],
    "llama.embedding_length": [UINT32, config.hidden_size],
    "llama.feed_forward_length": [UINT32, config.intermediate_size],
    "llama.attention.head_count": [UINT32, config.num_attention_heads],
    "llama.attention.head_count_kv": [UINT32, config.num_key_value_heads],
    "llama.attention.layer_norm_rms_epsilon": [FLOAT32, config.rms_norm_eps],
    "llama.rope.freq_base": [FLOAT32, config.rope_theta],
    "tokenizer.chat_template": [STRING, template],
    "tokenizer.ggml.model": [STRING, "gpt2"],
    "tokenizer.ggml.pre": [STRING, "smollm"],
    "tokenizer.ggml.tokens": [ARRAY, tokens, STRING],
    "tokenizer.ggml.token_type": [ARRAY, kinds, INT32],
    "tokenizer.ggml.merges": [ARRAY, merges, STRING],
    "tokenizer.ggml.bos_token_id": [UINT32, config.bos_token_id],
    "tokenizer.ggml.eos_token_id": [UINT32, config.eos_token_id],
    "tokenizer.ggml.add_bos_token": [BOOL, false],
  };
  return Object.fromEntries(
    Object.entries(fields).map(([key, [type, value, subType]]) => [key, { type, value, subType }]),
  ) as GGUFTypedMetadata;
}

/** Each tensor's name, shape, type and place. Their sizes are multiples of the alignment already. */
function indexOf(tensors: Tensor[]): Uint8Array[] {
  const u32 = (value: number): Uint8Array => new Uint8Array(Uint32Array.of(value).buffer);
  const u64 = (value: number): Uint8Array => new Uint8Array(BigUint64Array.of(BigInt(value)).buffer);
  let offset = 0;
  return tensors.flatMap(({ name, shape, start, end }) => {
    const isVector = shape.length === 1;
    const type = isVector ? GGMLQuantizationType.F32 : GGMLQuantizationType.BF16;
    const entry = [u64(name.length), Buffer.from(name), u32(shape.length), ...shape.toReversed().map(u64)];
    const place = u64(offset);
    offset += (end - start) * (isVector ? 2 : 1);
    return [...entry, u32(type), place];
  });
}

/** A bfloat16 is the upper half of a float32. */
function toFloat32(bytes: Buffer): Uint8Array {
  const halves = new Uint16Array(bytes.buffer, bytes.byteOffset, bytes.length / 2);
  return new Uint8Array(Uint32Array.from(halves, (half) => half << 16).buffer);
}

/** Rotary embeddings turn pairs of rows. Transformers keeps a pair half a head apart, and llama.cpp side by side. */
function interleaved(bytes: Buffer, [rows = 1]: number[], headSize: number): Buffer {
  const length = bytes.length / rows;
  const rowAt = (row: number): Buffer => {
    const within = row % headSize;
    const from = row - within + (within >> 1) + (within % 2) * (headSize / 2);
    return bytes.subarray(from * length, (from + 1) * length);
  };
  return Buffer.concat(Array.from({ length: rows }, (_, row) => rowAt(row)));
}
