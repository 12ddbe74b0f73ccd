import { execFileSync } from "node:child_process";
import { join } from "node:path";

/** Makes a virtual environment in `folder` that holds a requirements file's packages, and gives its Python. */
export function pythonWith(requirements, folder) {
  const python = join(folder, "bin/python");
  execFileSync("python3", ["-m", "venv", folder], { stdio: "inherit" });
  execFileSync(python, ["-m", "pip", "install", "-q", "--disable-pip-version-check", "-r", requirements], {
    stdio: "inherit",
  });
  return python;
}
