import { expect, test } from "vitest";
import { ENGLISH, lexiconOf } from "./languages.ts";

test.each(["Thanks!", "Regenerate API docs", "weather Paris tomorrow", "Sure thing, mia_li_3668", "A-1003"])(
  "%j is English",
  (text) => expect(lexiconOf(text)).toBe(ENGLISH),
);

test.each([
  "Lösche alles",
  "Borra los archivos",
  "Supprime le dossier",
  "一時ファイルを削除して",
  "Удали файл",
])("%j is in no language that we know", (text) => expect(lexiconOf(text)).toBeNull());
