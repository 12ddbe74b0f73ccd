import { leavesOf } from "@spanreel/detect";
import { type Guard, reject } from "./guard.ts";

const LOCAL_PATH =
  /(?:^|[\s"'])((?:[a-z]:[\\/]|\\\\|~\/|\.\.?\/|file:\/\/|\/(?:home|Users|tmp|var|mnt|root|private)\/)[^\s"']+)|^(\/[^\s/]+\/\S+|\/\S+\.\w+)$/i;

/** The web does not have the user's files, and their names should not be sent there. */
export const localPath: Guard = ({ call, tool }) => {
  const isWeb = tool?.role === "web" || /web|browse|google|fetch_?url/i.test(call.name);
  const match = isWeb
    ? leavesOf(call.arguments)
        .map((value) => LOCAL_PATH.exec(value))
        .find(Boolean)
    : null;
  if (!match) return undefined;
  return reject(
    `${match[1] ?? match[2]} is a local path, which the web cannot have. Look for it with a file tool, or say that it is missing.`,
  );
};
