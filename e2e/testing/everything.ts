import { openStore } from "@spanreel/store/open-store";
import { listTraces } from "@spanreel/store/summaries/list";
import { listFacets } from "@spanreel/store/views/facets";
import { listIncidents } from "@spanreel/store/views/incidents";
import { getOverview } from "@spanreel/store/views/overview";

/** All that the pages would show of the project `default`, to compare two databases by. */
export async function everythingIn(databaseUrl: string) {
  const store = await openStore(databaseUrl);
  try {
    const { traces } = await listTraces(store, "default", { limit: 1e6 });
    return {
      summaries: traces.map(({ summary, time }) => ({ ...summary, time })),
      findings: [...(await store.sql`select trace_id, id, incident_id, message from findings order by 1, 2`)],
      incidents: await listIncidents(store, "default"),
      overview: await getOverview(store, "default", {}),
      facets: await listFacets(store, "default"),
    };
  } finally {
    await store.close();
  }
}
