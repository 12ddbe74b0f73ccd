// Puts the built web app where the package ships it.
import { cpSync, existsSync, rmSync, writeFileSync } from "node:fs";
import { relative } from "node:path";

const built = "apps/web/.next";
if (existsSync(`${built}/node_modules`)) {
  throw new Error(
    `${built}/node_modules holds links, which npm pack drops. Add those packages to transpilePackages.`,
  );
}

const isNeeded = (path) =>
  !/^(?:cache|dev|types|trace[\w-]*|diagnostics)$|\.(?:map|nft\.json)$/.test(relative(built, path));
rmSync("dist/web", { recursive: true, force: true });
cpSync(built, "dist/web/.next", { recursive: true, filter: isNeeded });
writeFileSync("dist/web/package.json", '{ "private": true }\n');
