import type { Command } from "commander";
import { connectTo, type ServerFlags, withServer } from "../server-client.ts";
import { type JsonFlag, jsonOption, printResult } from "../terminal/text.ts";

export function projectsCommand(program: Command): void {
  const projects = program.command("projects").description("manage a server's projects");

  withServer(projects.command("list"))
    .description("list the projects that you can see")
    .addOption(jsonOption())
    .action(async (flags: ServerFlags & JsonFlag) => {
      for (const id of (await connectTo(flags).api<{ projects: string[] }>("GET", "/projects")).projects)
        await printResult(flags, { id }, id);
    });

  withServer(projects.command("create"))
    .description("create a project")
    .argument("<id>", "small letters, digits and hyphens")
    .action((id: string, flags: ServerFlags) => connectTo(flags).api<void>("POST", "/projects", { id }));

  withServer(projects.command("delete"))
    .description("delete a project and all that it holds")
    .argument("<id>")
    .requiredOption("--yes", "confirm it, since it cannot be undone")
    .action((id: string, flags: ServerFlags) =>
      connectTo({ ...flags, project: id }).api<void>(
        "DELETE",
        `/project?${new URLSearchParams({ confirm: id })}`,
      ),
    );
}
