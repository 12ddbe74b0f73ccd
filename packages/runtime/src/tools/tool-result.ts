/** How one execution of a tool ended. */
export interface ToolResult {
  /** What it returned or, on an error, the message. */
  text: string;
  /** Null on success. */
  errorClass: string | null;
  retryAfterMs?: number;
  items?: string[] | null;
  cacheHit?: boolean;
  progress?: string;
  /** What memory recalled on meeting this error. */
  recalled?: string[];
}
