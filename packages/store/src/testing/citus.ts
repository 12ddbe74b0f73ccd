import { randomBytes } from "node:crypto";
import postgres from "postgres";

async function on(url: URL, work: (sql: postgres.Sql) => Promise<unknown>) {
  const sql = postgres(url.href, { max: 1, onnotice: () => {} });
  return work(sql).finally(() => sql.end());
}

/** Makes databases on a running Citus cluster, given a superuser's URL of a database that knows the workers. */
export async function citusAt(address: string) {
  const coordinator = new URL(address);
  const urlOf = (host: string, path: string) => Object.assign(new URL(address), { host, pathname: path });
  const workers = await on(coordinator, (sql) => sql`select * from citus_get_active_worker_nodes()`);
  const hosts = [coordinator.host, ...workers.map(({ node_name, node_port }) => `${node_name}:${node_port}`)];
  const onEach = (path: string, work) => Promise.all(hosts.map((host) => on(urlOf(host, path), work)));
  const names: string[] = [];

  return {
    /** The URL of a new database, with no tables. Unless it is bare, it has the extension and the workers. */
    async another({ bare = false } = {}) {
      const name = `spanreel_test_${randomBytes(6).toString("hex")}`;
      names.push(name);
      await onEach(coordinator.pathname, (sql) => sql`create database ${sql(name)}`);
      const url = urlOf(coordinator.host, name);
      if (bare) return url.href;
      await onEach(name, (sql) => sql`create extension citus`);
      // Adding a node rewrites its roles, which all its databases share, so the tests take turns.
      await on(coordinator, async (turn) => {
        await turn`select pg_advisory_lock(1)`;
        await on(url, async (sql) => {
          await sql`select citus_set_coordinator_host(${url.hostname}, ${Number(url.port || 5432)})`;
          for (const worker of workers)
            await sql`select citus_add_node(${worker.node_name}, ${worker.node_port})`;
        });
      });
      return url.href;
    },
    async dropAll() {
      for (const name of names) {
        // The nodes would otherwise connect to each other's copy again while it is being dropped.
        await onEach(coordinator.pathname, (sql) => sql`alter database ${sql(name)} allow_connections false`);
        await onEach(coordinator.pathname, (sql) => sql`drop database ${sql(name)} with (force)`);
      }
    },
  };
}
