"use client";

import clsx from "clsx";
import { X } from "lucide-react";
import { type ReactNode, useId, useRef, useState } from "react";

interface Props {
  title: string;
  /** The content of the button that opens it. */
  label: ReactNode;
  primary?: boolean;
  /** The content is at work, and goes on while the dialog is closed. */
  keepsContent?: boolean;
  children: ReactNode;
}

/** A button and the modal dialog that it opens. The content starts afresh each time, unless it is kept. */
export function Dialog({ title, label, primary, keepsContent, children }: Props): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const [isOpen, setOpen] = useState(false);
  const titleId = useId();
  function open(): void {
    setOpen(true);
    dialog.current?.showModal();
  }
  return (
    <>
      <button type="button" className={clsx("button", primary && "button-primary")} onClick={open}>
        {label}
      </button>
      <dialog
        ref={dialog}
        aria-labelledby={titleId}
        onClose={() => setOpen(keepsContent === true)}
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
