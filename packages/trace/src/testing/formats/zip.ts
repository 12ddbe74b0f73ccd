import { deflateRawSync } from "node:zlib";

/** Little-endian numbers, each given with its width in bytes. */
const numbers = (...fields) =>
  Buffer.from(
    fields.flatMap(([value, width]) =>
      Array.from({ length: width }, (_, n) => (n < 4 ? value >> (8 * n) : 0)),
    ),
  );

/** Node 20 cannot write zstd, but a frame may hold its bytes as they are. */
const zstdFrame = (bytes) =>
  Buffer.concat([
    numbers([0xfd2fb528, 4], [0xa0, 1], [bytes.length, 4], [(bytes.length << 3) | 1, 3]),
    bytes,
  ]);

/** A zip file with no checksums, which the reader does not use. */
export function zipOf(files: Record<string, string>, method = "deflate") {
  const [members, index] = [[], []];
  for (const [name, text] of Object.entries(files)) {
    const bytes = Buffer.from(text);
    const [code, packed] = method === "zstd" ? [93, zstdFrame(bytes)] : [8, deflateRawSync(bytes)];
    const about = numbers(
      [20, 4],
      [code, 2],
      [0, 8],
      [packed.length, 4],
      [bytes.length, 4],
      [name.length, 4],
    );
    const offset = Buffer.concat(members).length;
    members.push(numbers([0x04034b50, 4]), about, Buffer.from(name), packed);
    index.push(numbers([0x02014b50, 4], [20, 2]), about, numbers([0, 10], [offset, 4]), Buffer.from(name));
  }
  const [body, directory] = [Buffer.concat(members), Buffer.concat(index)];
  const count = [Object.keys(files).length, 2];
  const end = numbers([0x06054b50, 8], count, count, [directory.length, 4], [body.length, 4], [0, 2]);
  return Buffer.concat([body, directory, end]);
}
