/** When several apply, the first listed wins. */
export const ExitCode = {
  /** Bad usage, unreadable input, or something that could not be reached. */
  error: 2,
  /** Findings, a stopped run, or a failed case. */
  failed: 1,
  /** A case that proves nothing either way: stale or diverged. */
  unproven: 3,
  ok: 0,
} as const;

export type ExitCode = (typeof ExitCode)[keyof typeof ExitCode];

/** For commands that load a user's agent, which may hold a connection or a timer open for ever. */
export async function exitWhenWritten(code: ExitCode): Promise<never> {
  await Promise.all(
    [process.stdout, process.stderr].map((stream) => new Promise((written) => stream.write("", written))),
  );
  process.exit(code);
}
