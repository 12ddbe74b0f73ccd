import { realpathSync, statSync } from "node:fs";
import { lstat, realpath } from "node:fs/promises";
import { isAbsolute, join, parse, relative, sep } from "node:path";
import { ToolError } from "@spanreel/runtime";
import { UserError } from "@spanreel/trace";

const SEPARATORS = sep === "/" ? "/" : /[\\/]/;
const MAX_PATH_LENGTH = 4096;

/** The folder that tools are confined to. Every path that a model gives goes through `resolve`. */
export class Root {
  readonly path: string;

  constructor(folder: string) {
    if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
      throw new UserError(`The tools' root, ${folder}, is not a folder. Create it, or name another.`);
    }
    this.path = realpathSync.native(folder);
  }

  /** Where a path really leads, whether or not it exists yet. Throws unless that is inside the root. */
  async resolve(path: string): Promise<string> {
    if (path.length > MAX_PATH_LENGTH || path.includes("\0")) {
      throw new ToolError("bad-arguments", `A path has at most ${MAX_PATH_LENGTH} characters and no NUL.`);
    }
    // A segment at a time, as the system does it: `link/..` is the parent of the link's target.
    const start = parse(path).root;
    let real: string | null = start || this.path;
    for (const segment of path.slice(start.length).split(SEPARATORS)) {
      real &&= await follow(join(real, segment));
    }
    if (real === null) throw new ToolError("permission", `Refused: ${path} goes through a broken link.`);
    const inside = relative(this.path, real);
    if (inside.split(sep)[0] === ".." || isAbsolute(inside)) {
      throw new ToolError("permission", `Refused: ${path} is outside the workspace. Use a path inside it.`);
    }
    return real;
  }

  /** How the model is shown a path: from the root, with forward slashes. */
  show(real: string): string {
    return relative(this.path, real).replaceAll(sep, "/") || ".";
  }
}

/** Null for a link that leads nowhere, since writing to it would create its target, wherever that is. */
async function follow(path: string): Promise<string | null> {
  const entry = await lstat(path).catch(() => null);
  return entry?.isSymbolicLink() ? realpath(path).catch(() => null) : path;
}
