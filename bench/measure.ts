export async function msOf(work: () => unknown) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export const percentile = (share: number, figures: number[]) =>
  figures.toSorted((a, b) => a - b)[Math.ceil(share * figures.length) - 1];

export const median = (figures: number[]) => percentile(0.5, figures);

/** A percentile of some runs, made one after another. */
export async function percentileOf(share: number, runs: number, measure: (run: number) => Promise<number>) {
  const figures: number[] = [];
  for (let run = 0; run < runs; run++) figures.push(await measure(run));
  return percentile(share, figures);
}

export const medianOf = (runs: number, measure: (run: number) => Promise<number>) =>
  percentileOf(0.5, runs, measure);

export function report(what: string, figure: number, unit: string) {
  console.log(
    `${what.padEnd(60)} ${Number(figure.toPrecision(figure < 1000 ? 3 : 4))
      .toLocaleString("en")
      .padStart(8)} ${unit}`,
  );
}
