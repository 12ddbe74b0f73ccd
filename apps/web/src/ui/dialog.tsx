"use client";

import clsx from "clsx";
import { X } from "lucide-react";
import { type ReactNode, useId, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { Key } from "./key.tsx";
import { useHotkeys } from "./use-hotkeys.ts";

interface Props {
  title: string;
  /** The content of the button that opens it. */
  label: ReactNode;
  primary?: boolean;
  /** A key that opens it too. */
  hotkey?: string;
  children: ReactNode;
}

/** A button and the modal dialog that it opens. The content starts afresh each time. */
export function Dialog({ title, label, primary, hotkey, children }: Props): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const [isOpen, setOpen] = useState(false);
  const titleId = useId();
  function open(): void {
    flushSync(() => setOpen(true));
    dialog.current?.showModal();
    dialog.current?.querySelector<HTMLElement>("input, textarea")?.focus();
  }
  useHotkeys(hotkey ? { [hotkey]: open } : {});
  return (
    <>
      <button
        type="button"
        className={clsx("button", primary && "button-primary")}
        aria-keyshortcuts={hotkey}
        onClick={open}
      >
        {label} {hotkey && <Key>{hotkey}</Key>}
      </button>
      <dialog
        ref={dialog}
        aria-labelledby={titleId}
        onClose={() => setOpen(false)}
        className="card mx-auto mt-[12dvh] w-lg max-w-[calc(100vw-1.5rem)] p-4 text-ink shadow-2xl backdrop:bg-[#0008]"
      >
        <form method="dialog" className="mb-3 flex items-center justify-between">
          <h2 id={titleId} className="text-base font-semibold">
            {title}
          </h2>
          <button type="submit" className="button button-quiet" aria-label="Close">
            <X />
          </button>
        </form>
        {isOpen && children}
      </dialog>
    </>
  );
}
