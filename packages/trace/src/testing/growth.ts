// Finds texts on which a parser's time grows faster than their length.

/** What parsers give a meaning to. A slow text is nearly always a few of these, over and over. */
const MARKS = [
  ...` \t\n"'\`\\/.,:;=-_*#@$%&|<>()[]{}aA0é`,
  ...['\\"', "\\n", '{"a":', '{"role":', "- ", "1. ", "```", "<a>", "http://", "../", "a.b", "I ", "not "],
  ...["\u0301", "\u0316", "\ud83d", "None", "Error: "],
];

/** The shapes that have been slow before: a start, and what is then repeated. */
const KNOWN = [
  ['{"body": "[', '{\\"name\\": \\"a\\"}, '],
  ["['", "\\'"],
  ["é", "\u0301\u0316"],
  ["", ">"],
  ["", "- "],
  ["", " "],
  ["", "\n"],
  ["", "a"],
  ["", "0"],
  ["", "["],
];

const [SHORT, LONG] = [4000, 64_000];
/** Linear work takes 16 times as long on the long text, and quadratic work 256 times. */
const MOST_GROWTH = 64;
/** Below this a ratio is noise. */
const LEAST_MS = 60;

function shapesOf(seed: number, count: number) {
  let state = seed;
  const below = (limit: number) => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  const marks = (length: number) => Array.from({ length }, () => MARKS[below(MARKS.length)]).join("");
  return Array.from({ length: count }, () => [marks(below(3)), marks(1 + below(3))]);
}

/** CPU time, which other programs on the machine do not add to. */
async function cpuMsOf(work: () => unknown) {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

/**
 * Gives the shapes on which `parse` is not linear. `GROWTH_SEED` and `GROWTH_SHAPES` try other and more shapes than
 * the usual ones.
 */
export async function slowShapes(parse: (text: string) => unknown) {
  const { GROWTH_SEED = 1, GROWTH_SHAPES = 60 } = process.env;
  const slow: string[] = [];
  for (const [start, motif] of [...KNOWN, ...shapesOf(Number(GROWTH_SEED), Number(GROWTH_SHAPES))]) {
    let tries = 0;
    // Another text each time, so that no cache answers.
    const msAt = (length: number) =>
      cpuMsOf(() => parse(`${start}${motif.repeat(length / motif.length + tries++)}!`));
    const isSlow = async () => {
      const long = await msAt(LONG);
      return long > LEAST_MS && long > MOST_GROWTH * (await msAt(SHORT));
    };
    // A pause to compile or to collect garbage does not come three times in a row.
    if ((await isSlow()) && (await isSlow()) && (await isSlow())) slow.push(JSON.stringify([start, motif]));
  }
  return slow;
}
