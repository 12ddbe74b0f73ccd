import { z } from "zod";
import type { Database, Fragment } from "../database.ts";
import { storable, toComposedKey } from "../text.ts";
import type { ScoreValues } from "./score.ts";

const ORDERS = {
  "<=": (value: number, limit: number): boolean => value <= limit,
  ">=": (value: number, limit: number): boolean => value >= limit,
  "<": (value: number, limit: number): boolean => value < limit,
  ">": (value: number, limit: number): boolean => value > limit,
};
const BOOLEANS = new Map([
  ["true", 1],
  ["false", 0],
]);

/** What `rating<3`, `thumbs=false`, `topic=billing` or a bare name asks of a run's scores. */
export interface Condition {
  name: string;
  operator?: keyof typeof ORDERS | "=";
  /** What follows the operator, as a category and as a number. The number is NaN if it is none. */
  category: string;
  number: number;
}

export function conditionOf(text: string): Condition {
  const [name = "", operator, ...rest] = text.split(/(<=|>=|<|>|=)/);
  const operand = rest.join("").trim();
  return {
    name: toComposedKey(name.trim()),
    operator: operator as Condition["operator"],
    category: toComposedKey(operand),
    number: BOOLEANS.get(operand.toLowerCase()) ?? (operand === "" ? Number.NaN : Number(operand)),
  };
}

function isUsable({ name, operator, category, number }: Condition): boolean {
  return name !== "" && (!operator || (operator === "=" ? category !== "" : Number.isFinite(number)));
}

export const conditionSchema = z
  .string()
  .max(500)
  .refine(
    (text) => isUsable(conditionOf(text)),
    "expected something like rating<3, thumbs=false or topic=billing",
  );

/** Undefined for a run that lacks the score. */
export function meets(
  { name, operator, category, number }: Condition,
  values: ScoreValues | null,
): boolean | undefined {
  const value = values && Object.hasOwn(values, name) ? values[name] : undefined;
  if (value === undefined) return undefined;
  if (!operator) return true;
  if (operator === "=") return value === category || value === number;
  return typeof value === "number" && ORDERS[operator](value, number);
}

/** The same as `meets`, as a condition on `summaries`. */
export function whereScore(sql: Database["sql"], { name, operator, category, number }: Condition): Fragment {
  const value = sql`(scores -> ${name}::text)`;
  const json = (operand: number | string): Fragment => sql`${JSON.stringify(operand)}::text::jsonb`;
  if (!operator) return sql`scores is not null and ${value} is not null`;
  if (operator === "=") return sql`scores is not null and ${value} in (${json(category)}, ${json(number)})`;
  return sql`scores is not null and jsonb_typeof(${value}) = 'number' and ${value} ${sql.unsafe(operator)} ${json(number)}`;
}

/** A project's word on which scores are bad, and on what is to happen then. */
export const scoreRulesSchema = z
  .strictObject({
    when: conditionSchema.transform((text) => storable(text.trim())),
    incident: z.boolean().default(false).describe("Each such run counts towards an incident"),
    limit: z.number().min(0).lt(1).optional().describe("The share of the scored runs at which to alert"),
  })
  .array()
  .max(20);

export type ScoreRule = z.output<typeof scoreRulesSchema>[number];

export async function scoreRulesOf({ sql }: Database, project: string): Promise<ScoreRule[]> {
  const [row] = await sql<
    { rules: ScoreRule[] }[]
  >`select score_rules as rules from projects where id = ${project}`;
  return row?.rules ?? [];
}
