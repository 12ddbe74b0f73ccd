import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { exec, ROOT } from "../testing/product.ts";

/** The shell commands that follow `<!-- name -->` in the page on tracing. */
export function documented(name: string): string {
  const page = readFileSync(join(ROOT, "docs/sending-traces.md"), "utf8");
  const commands = new RegExp(`<!-- ${name} -->\n\`\`\`sh\n(.*?)^\`\`\``, "ms").exec(page)?.[1];
  if (!commands) throw new Error(`docs/sending-traces.md has no commands marked "${name}".`);
  return commands;
}

async function shell(commands: string, env = {}) {
  const { code, stdout, output } = await exec("bash", ["-ec", commands], { env });
  if (code !== 0) throw new Error(`${commands}\n${output}`);
  return stdout.trim();
}

/** uv installs what pip would, in seconds. Gives its path. */
export async function installUv(folder: string): Promise<string> {
  await shell('python3 -m venv "$FOLDER"; "$FOLDER/bin/pip" install -q uv', { FOLDER: folder });
  return join(folder, "bin/uv");
}

export type Python = Awaited<ReturnType<typeof pythonWith>>;

/** A new virtual environment, filled by a `pip install` command. Its programs can reach only the servers given. */
export async function pythonWith(install: string, folder: string, uv: string) {
  const site = await shell(
    `"$UV" venv -q --no-python-downloads --python python3 "$VIRTUAL_ENV"
    pip() { "$UV" pip "$@" -q --constraint e2e/python/constraints.txt; }
    ${install}
    "$VIRTUAL_ENV/bin/python" -c 'import site; print(site.getsitepackages()[0])'`,
    { UV: uv, VIRTUAL_ENV: folder },
  );
  copyFileSync(join(import.meta.dirname, "only_test_servers.py"), join(site, "only_test_servers.py"));
  writeFileSync(join(site, "only_test_servers.pth"), "import only_test_servers\n");

  return (commands: string, { cwd, env, servers }: { cwd: string; env: object; servers: string[] }) =>
    exec("bash", ["-ec", commands], {
      cwd,
      env: {
        ...env,
        PATH: join(folder, "bin") + delimiter + process.env.PATH,
        TEST_PORTS: servers.map((url) => new URL(url).port).join(" "),
        no_proxy: "127.0.0.1",
      },
    });
}
