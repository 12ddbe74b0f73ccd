/** An error that a run met, and what got past it. */
export interface Lesson {
  task: string;
  /** The call that failed, written as `name({...})`. */
  call: string;
  error: string;
  /** The call that then worked, if one did. */
  fix: string | null;
}

export interface Memory {
  /** The lessons that bear most on a task or an error, best first. */
  recall(query: string): Promise<Lesson[]>;
  remember(lessons: readonly Lesson[]): Promise<void>;
}
