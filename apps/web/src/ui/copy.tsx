"use client";

import { Check, Copy } from "lucide-react";
import { type ReactNode, useState } from "react";

export function CopyButton({ text, label }: { text: string; label: string }): ReactNode {
  const [copied, setCopied] = useState(false);
  async function copy(): Promise<void> {
    // Browsers keep the clipboard from pages on plain HTTP, as a shared server's may be.
    if (!isSecureContext) return void prompt("Copy this:", text);
    await navigator.clipboard.writeText(text);
    setCopied(true);
    setTimeout(() => setCopied(false), 1500);
  }
  return (
    <button type="button" className="button button-quiet" aria-label={label} title={label} onClick={copy}>
      {copied ? <Check /> : <Copy />}
    </button>
  );
}

export function Snippet({ children }: { children: string }): ReactNode {
  return (
    <div className="flex w-full items-start rounded-md border bg-sunken p-1 text-left">
      <pre className="code min-w-0 flex-1 whitespace-pre-wrap px-2 py-1">{children}</pre>
      <CopyButton text={children} label="Copy" />
    </div>
  );
}
