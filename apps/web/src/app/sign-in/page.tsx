import type { Metadata } from "next";
import type { ReactNode } from "react";
import { href, type PageProps, single } from "../../data/params.ts";
import { webContext } from "../../data/project.ts";
import { Labelled } from "../../ui/labelled.tsx";
import { ErrorMessage } from "../../ui/notice.tsx";

export const metadata: Metadata = { title: "Sign in" };

const FAILURES = new Map([
  ["key", "That key is not valid, or can only ingest."],
  ["account", "That account is not allowed here, or its address is not verified."],
  ["expired", "That sign-in took too long, or was begun in another browser. Try again."],
  ["provider", "Single sign-on failed, or was cancelled. Try again. The server's log has the cause."],
]);

export default async function SignInPage({ searchParams }: PageProps): Promise<ReactNode> {
  const search = await searchParams;
  const next = single(search.next) ?? "/";
  return (
    <form
      method="post"
      action="/auth/key"
      className="card mx-auto mt-[15dvh] flex w-full max-w-sm flex-col gap-3 p-5"
    >
      <h1 className="text-lg font-semibold">Sign in to Spanreel</h1>
      <ErrorMessage>{FAILURES.get(single(search.failed) ?? "") ?? null}</ErrorMessage>
      {webContext().hasOidc && (
        <a href={href("/auth/oidc", { next })} className="button">
          Continue with single sign-on
        </a>
      )}
      <input type="hidden" name="next" value={next} />
      <Labelled label="API key">
        <input type="password" name="key" required autoComplete="current-password" className="field" />
      </Labelled>
      <button type="submit" className="button button-primary">
        Sign in
      </button>
      <p className="text-muted">Use a project's read or admin key, or the server's admin key.</p>
    </form>
  );
}
