import { VIEWER_HEADER, type Viewer, type WebContext } from "@spanreel/store/store";
import { headers } from "next/headers";
import { redirect } from "next/navigation";
import { href, type Query } from "./params.ts";

/** Null on the pages that need no sign-in. */
export async function currentViewer(): Promise<Viewer | null> {
  return JSON.parse((await headers()).get(VIEWER_HEADER) ?? "null");
}

export function webContext(): WebContext {
  const context: WebContext | undefined = Reflect.get(globalThis, Symbol.for("spanreel.web"));
  if (!context) throw new Error("The web app runs inside the server. Start it with `spanreel serve`.");
  return context;
}

/** The project that this request may read, and the store to read it from. Every page and route starts here. */
export async function currentProject(): Promise<WebContext & Viewer> {
  const viewer = (await currentViewer()) ?? redirect("/sign-in");
  return { ...webContext(), ...viewer };
}

/** Sends the reader to another page of the same project. */
export async function redirectTo(path: string, query: Query = {}): Promise<never> {
  redirect(href(path, { ...query, project: (await currentProject()).project }));
}
