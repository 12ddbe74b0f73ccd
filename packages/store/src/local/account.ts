import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { dirname } from "node:path";
import { UserError } from "@spanreel/trace";

export interface Account {
  uid: number;
  gid: number;
}

/** Who runs Postgres, which refuses to run as root. Null if this process's own user will do. */
export function accountFor(cluster: string): Account | null {
  if (process.getuid?.() !== 0) return null;
  const owner = statSync(cluster, { throwIfNoEntry: false });
  if (owner && owner.uid !== 0) return { uid: owner.uid, gid: owner.gid };
  const account = lookUp("postgres") ?? lookUp("nobody");
  if (account) return account;
  throw new UserError(
    "Postgres does not run as root, and there is no user `postgres` or `nobody`. Run as another user, or set DATABASE_URL.",
  );
}

function lookUp(name: string): Account | null {
  const id = (flag: string): number => Number(execFileSync("id", [flag, name], { stdio: "pipe" })) >>> 0;
  try {
    return { uid: id("-u"), gid: id("-g") };
  } catch {
    return null;
  }
}

/** Whether the account may pass through every folder above a path. Root's home, for one, lets nobody. */
export function canReach(account: Account | null, path: string): boolean {
  const folder = dirname(path);
  if (!account || folder === path) return true;
  const { mode, uid, gid } = statSync(folder);
  const permission = uid === account.uid ? 0o100 : gid === account.gid ? 0o010 : 0o001;
  return (mode & permission) !== 0 && canReach(account, folder);
}
