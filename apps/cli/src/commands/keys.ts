import { type Command, Option } from "commander";
import { connectTo, type ServerFlags, withServer } from "../server-client.ts";
import { type JsonFlag, jsonOption, printable, printResult } from "../terminal/text.ts";

interface Key {
  id: string;
  name: string;
  scope: string;
  createdAt: string;
}

export function keysCommand(program: Command): void {
  const keys = program.command("keys").description("manage a project's API keys");

  withServer(keys.command("create"))
    .description("create a key, and print it for the only time")
    .argument("<name>", "what it is for")
    .addOption(new Option("--scope <scope>").choices(["ingest", "read", "admin"]).default("ingest"))
    .addOption(jsonOption())
    .action(async (name: string, flags: ServerFlags & JsonFlag & { scope: string }) => {
      const made = await connectTo(flags).api<{ key: string }>("POST", "/keys", {
        name,
        scope: flags.scope,
      });
      await printResult(flags, made, made.key);
    });

  withServer(keys.command("list"))
    .description("list the keys, without their secrets")
    .addOption(jsonOption())
    .action(async (flags: ServerFlags & JsonFlag) => {
      for (const key of (await connectTo(flags).api<{ keys: Key[] }>("GET", "/keys")).keys) {
        await printResult(
          flags,
          key,
          `${key.id}  ${key.scope.padEnd(6)}  ${key.createdAt.slice(0, 10)}  ${printable(key.name)}`,
        );
      }
    });

  withServer(keys.command("revoke"))
    .description("revoke a key")
    .argument("<id>", "as `keys list` shows it")
    .action((id: string, flags: ServerFlags) =>
      connectTo(flags).api<void>("DELETE", `/keys/${encodeURIComponent(id)}`),
    );
}
