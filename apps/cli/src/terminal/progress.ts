import { Presets, SingleBar } from "cli-progress";

/** A bar on standard error, drawn only on a terminal and only once the work has taken a moment. */
export class Progress {
  readonly #bar: SingleBar;
  readonly #showAfter = performance.now() + 300;

  constructor(label: string) {
    const format = `${label} {bar} {percentage}%`;
    this.#bar = new SingleBar(
      { format, stream: process.stderr, clearOnComplete: true, barsize: 30 },
      Presets.shades_classic,
    );
  }

  update(done: number, total: number): void {
    if (!process.stderr.isTTY || total === 0 || performance.now() < this.#showAfter) return;
    if (this.#bar.isActive) this.#bar.update(done);
    else this.#bar.start(total, done);
  }

  /** Takes the bar away, as before printing a line. The next update brings it back. */
  clear(): void {
    if (this.#bar.isActive) this.#bar.stop();
  }
}
