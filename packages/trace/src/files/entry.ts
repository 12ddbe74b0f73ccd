import type { LogVersion } from "../growth.ts";
import type { Log } from "../importers/importer.ts";
import type { JsonObject } from "../json.ts";
import type { Batch, Span } from "../span.ts";

/** What reading a file gives. */
export type Entry =
  /** Spans or log records, to which any other record may add. */
  | { type: "batch"; batch: Batch }
  /** A session or a chat log, which is a whole trace. */
  | { type: "log"; spans: Span[]; version(): LogVersion }
  | { type: "problem"; message: string }
  /** A file of a folder or an archive that holds no traces. */
  | { type: "skipped"; name: string }
  /** A line of a project's export that holds marks, notes or the like, which only a server has use for. */
  | { type: "annotations"; record: JsonObject };

/** Asked of each log before its spans are made. One that it refuses gives no entry. */
export type LogFilter = (log: Log) => boolean;
