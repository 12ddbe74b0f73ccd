"use client";

import { plural } from "@spanreel/trace";
import { messageOf } from "@spanreel/trace/user-error";
import { FileUp } from "lucide-react";
import { type ChangeEvent, type ReactNode, useState } from "react";
import { href } from "../../data/params.ts";
import { request } from "../../data/request.ts";
import { useAction } from "../../data/use-action.ts";
import { Link } from "../../ui/link.tsx";
import { ErrorMessage } from "../../ui/notice.tsx";

export function FileDrop(): ReactNode {
  const { run, isPending, error } = useAction();
  const [imported, setImported] = useState(0);

  async function upload(files: File[]): Promise<void> {
    const problems: string[] = [];
    setImported(0);
    for (const file of files) {
      // One file that is refused must not keep the others out.
      const reply = await request<{ traces: number; problems: string[] }>(
        href("/api/v1/files", { name: file.name }),
        { method: "POST", body: file },
      ).catch((cause) => ({ traces: 0, problems: [`${file.name}: ${messageOf(cause)}`] }));
      setImported((count) => count + reply.traces);
      problems.push(...reply.problems);
    }
    if (problems.length > 0) throw new Error(problems.join("\n"));
  }

  function take({ target }: ChangeEvent<HTMLInputElement>): void {
    const files = [...(target.files ?? [])];
    // A browser tells of no change when the same file is chosen again, as it is once it has been put right.
    target.value = "";
    run(() => upload(files));
  }

  return (
    <div className="space-y-2 px-3 pb-3" data-holds-page={isPending || (error !== null && imported > 0)}>
      <label className="relative flex flex-col items-center gap-1 rounded-md border border-dashed border-edge px-4 py-8 text-center hover:bg-sunken has-focus-visible:outline-2">
        <FileUp className="size-5 text-muted" />
        <span className="font-medium">
          {isPending ? "Importing…" : "Drop trace files here, or choose them"}
        </span>
        <span className="text-muted">
          OTLP, chat logs, sessions of Claude Code, Codex and other coding agents, ATIF and Inspect logs, or
          exports from LangSmith, Langfuse and Jaeger. Zip a run that has several files.
        </span>
        <input type="file" multiple className="absolute inset-0 cursor-pointer opacity-0" onChange={take} />
      </label>
      {imported > 0 && (
        <p role="status">
          Imported{" "}
          <Link href="/traces" className="link">
            {plural(imported, "trace")}
          </Link>
          .
        </p>
      )}
      <ErrorMessage>{error}</ErrorMessage>
    </div>
  );
}
