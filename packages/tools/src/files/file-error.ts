import { ToolError } from "@spanreel/runtime";

/** Rethrows a system error in terms of the path that the model gave, without the root's real location. */
export function explainFor(path: string): (error: NodeJS.ErrnoException) => never {
  return ({ code }) => {
    switch (code) {
      case "ENOENT":
        throw new ToolError("not-found", `No such file or directory: ${path}`);
      case "EACCES":
      case "EPERM":
      case "EROFS":
        throw new ToolError("permission", `Permission denied: ${path}`);
      case "ENOTDIR":
      case "EEXIST":
        throw new ToolError("bad-arguments", `Cannot use ${path}: it names a file where a folder is needed.`);
      default:
        throw new ToolError("unknown", `Cannot use ${path}: ${code}.`);
    }
  };
}
