import { UserError } from "@spanreel/trace";

const NAME = /^(?!set$)[\p{L}\p{N}][\p{L}\p{N}._-]{0,99}$/u;

export function checkedName(name: string): string {
  if (!NAME.test(name))
    throw new UserError(`"${name}" cannot name a case. Use letters, digits, dots and hyphens.`);
  return name;
}

/** The first words of a task, fit for a file's name. */
export function slugOf(task: string): string {
  const plain = task
    .slice(0, 200)
    .replace(/\[REDACTED:\w+\]/g, "")
    .normalize("NFD")
    .replace(/\p{M}|'/gu, "")
    .replace(/đ/gi, "d");
  return (
    plain
      .toLowerCase()
      .match(/[a-z\d]+/g)
      ?.slice(0, 6)
      .join("-")
      .slice(0, 50)
      .replace(/-$/, "") ?? "case"
  );
}
