/** Settles with the work or the signal, whichever comes first, since users' code may ignore the signal. */
export function abortable<T>(signal: AbortSignal, work: () => T | Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const abort = (): void => reject(signal.reason);
    signal.addEventListener("abort", abort, { once: true });
    new Promise<T>((start) => start(work()))
      .then(resolve, reject)
      .finally(() => signal.removeEventListener("abort", abort));
  });
}
