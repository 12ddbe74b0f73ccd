import type { Tool } from "@spanreel/runtime";
import { findFilesTool, listDirTool } from "./listings.ts";
import { readFileTool } from "./read-file.ts";
import { Root } from "./root.ts";
import { writeFileTool } from "./write-file.ts";

export interface FileToolsOptions {
  /** The folder that the tools may not leave. */
  root: string;
  /** Leaves out `write_file`. */
  readOnly?: boolean;
}

/** `read_file`, `list_dir`, `find_files` and `write_file`. */
export function fileTools({ root: folder, readOnly }: FileToolsOptions): Tool[] {
  const root = new Root(folder);
  const readers = [readFileTool(root), listDirTool(root), findFilesTool(root)];
  return readOnly ? readers : [...readers, writeFileTool(root)];
}
