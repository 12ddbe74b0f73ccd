import type { Database } from "../database.ts";
import { label } from "../summaries/labels.ts";

/** The values that filters offer. */
export interface Facets {
  agents: string[];
  models: string[];
  tools: string[];
}

/** The most recently used are kept: an agent that invents tools can leave any number of names. */
const MOST_VALUES = 300;

export async function listFacets({ sql }: Database, project: string): Promise<Facets> {
  const runs = sql`run_rollups where project = ${project} and runs > 0`;
  const tools = sql`count_rollups where project = ${project} and kind = 'tool' and total > 0`;
  const valuesOf = (column: string, rows: typeof runs): typeof runs => sql`
    array(select value from (
      select ${sql(column)} as value from ${rows} and ${sql(column)} <> ''
      group by 1 order by max(hour) desc limit ${MOST_VALUES}) as recent order by lower(value))`;
  const [facets] = await sql<[Facets]>`
    select ${valuesOf("agent", runs)} as agents, ${valuesOf("model", runs)} as models, ${valuesOf("name", tools)} as tools`;
  return facets;
}

/** The agents' versions among the latest runs. */
export async function listVersions({ sql }: Database, project: string): Promise<string[]> {
  const prefix = label("version", "");
  const rows = await sql<{ label: string }[]>`
    select distinct label from (select labels from summaries where project = ${project} order by time desc limit 20000) as latest, unnest(labels) as label
    where starts_with(label, ${prefix}) order by label limit ${MOST_VALUES}`;
  return rows.map((row) => row.label.slice(prefix.length));
}
