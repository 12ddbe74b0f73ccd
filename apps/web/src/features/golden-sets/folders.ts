import { type GoldenSet, loadSet, setFoldersIn } from "@spanreel/replay/golden/golden-set";
import { seesGoldenSets } from "@spanreel/store/store";
import { UserError } from "@spanreel/trace";
import { currentProject } from "../../data/project.ts";

/** By name, the folders of the sets that the reader may see. Null if the server has none for them. */
export async function setFolders(): Promise<Map<string, string> | null> {
  const context = await currentProject();
  return context.goldenSets && seesGoldenSets(context) ? setFoldersIn(context.goldenSets) : null;
}

export async function writableSets(): Promise<string[] | null> {
  const folders = (await currentProject()).isAdmin ? await setFolders() : null;
  return folders && [...folders.keys()];
}

/** A file with a mistake in it gives its message, for the page to show in its place. */
export function orMessage<Value>(loading: Promise<Value>): Promise<Value | string> {
  return loading.catch((error) => (UserError.is(error) ? error.message : Promise.reject(error)));
}

export async function findSet(name: string): Promise<GoldenSet | string | null> {
  const folder = (await setFolders())?.get(name);
  return folder ? orMessage(loadSet(folder)) : null;
}

export function driverLabel({ agent, command }: Pick<GoldenSet, "agent" | "command">): string {
  return agent ?? command?.join(" ") ?? "The built-in loop: none of your code";
}
