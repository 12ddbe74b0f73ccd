import { resolve } from "node:path";
import type { Command } from "commander";
import colors from "picocolors";
import { type AnalysisFlags, loadAnalysis, pricesOption, settingsOption } from "../analysis-options.ts";
import { connectTo } from "../server-client.ts";

interface Flags extends AnalysisFlags {
  role?: string;
  port?: string;
  grpcPort?: string;
  host?: string;
  dataDir?: string;
  goldenSets?: string;
  demo?: boolean;
  dev?: boolean;
}

export function serveCommand(program: Command): void {
  program
    .command("serve")
    .description("run the web app, OTLP and the API on one port, on DATABASE_URL or a local database")
    .option("--role <role>", "ingest, worker or web, to scale each by itself. Default: all three")
    .option("--port <port>", "default: 4318")
    .option("--grpc-port <port>", "for OTLP over gRPC, or off. Default: 4317")
    .option("--host <address>", "default: 127.0.0.1. Any other needs authentication")
    .option("--data-dir <folder>", "where the local database is kept. Default: ~/.spanreel")
    .option("--golden-sets <folder>", "golden sets to show, edit and replay in the browser")
    .option("--demo", "load the demo, if the database is new")
    .addOption(program.createOption("--dev", "serve the web app from its source").hideHelp())
    .addOption(settingsOption())
    .addOption(pricesOption())
    .action(serve);
}

async function serve(flags: Flags): Promise<void> {
  const { readEnvironment, hasRole, isShared } = await import("@spanreel/server/config");
  const { startServer } = await import("@spanreel/server/server");
  const { env } = process;
  const goldenSets = flags.goldenSets ?? env.SPANREEL_GOLDEN_SETS;
  const environment = readEnvironment({
    ...env,
    SPANREEL_ROLE: flags.role ?? env.SPANREEL_ROLE,
    SPANREEL_PORT: flags.port ?? env.SPANREEL_PORT,
    SPANREEL_GRPC_PORT: flags.grpcPort ?? env.SPANREEL_GRPC_PORT,
    SPANREEL_HOST: flags.host ?? env.SPANREEL_HOST,
    SPANREEL_DATA_DIR: flags.dataDir ?? env.SPANREEL_DATA_DIR,
    SPANREEL_GOLDEN_SETS: goldenSets && resolve(goldenSets),
  });
  const { settings, prices } = await loadAnalysis(flags);

  // Listening from the start lets a Ctrl-C during start-up stop the database too.
  const interrupted = new Promise((stop) => {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, stop);
  });
  const server = await startServer({ ...environment, settings, prices, pricesFile: flags.prices }, flags);
  try {
    const { SPANREEL_ADMIN_KEY: adminKey, SPANREEL_ROLE: role } = environment;
    if (flags.demo && server.isNew && !role && (adminKey || !isShared(environment))) {
      const { sendDemo } = await import("../demo/send-demo.ts");
      await sendDemo(connectTo({ url: server.url }, adminKey));
    }
    const grpc =
      "url" in server.grpc
        ? `or over gRPC to ${server.grpc.url}`
        : `OTLP over gRPC is not served: ${server.grpc.reason}.`;
    const sending = hasRole(environment, "ingest")
      ? `\nSend OTLP traces to ${server.url}/v1/traces\n${grpc}`
      : "";
    console.log(
      `Spanreel is running at ${colors.bold(server.url)}${role ? ` with the role ${role}` : ""}${sending}`,
    );
    await interrupted;
  } finally {
    await server.stop();
  }
  // Next keeps timers of its own.
  process.exit();
}
