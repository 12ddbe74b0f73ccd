"use client";

import type { ComponentProps, ReactNode } from "react";
import { api } from "../data/request.ts";
import { useAction } from "../data/use-action.ts";
import { useNavigation } from "../data/use-navigation.ts";
import { ErrorMessage } from "./notice.tsx";

interface Props extends ComponentProps<"button"> {
  /** The method, the route and the body. */
  call: [method: string, path: string, body?: unknown];
  /** A question to put first. */
  confirmation?: string;
  /** Where to go afterwards, if the write removes what this page shows. */
  thenTo?: string;
}

/** A button that makes one write through the API. */
export function ActionButton({
  call,
  confirmation,
  thenTo,
  className = "button",
  ...button
}: Props): ReactNode {
  const { run, isPending, error } = useAction();
  const navigation = useNavigation();
  function act(): void {
    if (confirmation && !confirm(confirmation)) return;
    run(async () => {
      await api(...call);
      if (thenTo) navigation.replace(thenTo);
    });
  }
  return (
    <>
      <button type="button" className={className} disabled={isPending} onClick={act} {...button} />
      <ErrorMessage>{error}</ErrorMessage>
    </>
  );
}
