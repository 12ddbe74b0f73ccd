// What a path alone says of a file.

export type Role = "test" | "configuration" | "prose" | "code";

const CONFIGURATION = [
  /(?:^|\/)(?:(?:make|just|rake|jenkins)file|package\.json|pyproject\.toml|setup\.cfg|(?:conftest|noxfile)\.py|pom\.xml|build\.gradle\S{0,4})$/i,
  /(?:^|\/)(?:(?:pytest|tox|mypy)\.ini|\.?(?:tsconfig|eslint|biome|ruff|flake8|coveragerc|mocharc|rspec|rubocop|golangci|phpunit|(?:jest|vitest|playwright)\.config)[\w.-]{0,30})$/i,
  /\.(?:github\/workflows|circleci|buildkite)\/|(?:\.gitlab-ci|-pipelines)\.yml$|(?:^|\/)(?:run[_-]?)?(?:tests?|ci|check)\.sh$/i,
];
const ROLES: [Role, RegExp][] = [
  ...CONFIGURATION.map((pattern): [Role, RegExp] => ["configuration", pattern]),
  [
    "test",
    /(?:^|[/.])(?:[Tt]ests?|specs?|__tests__)(?:\/|$)|(?:^|\/)test_|[._-](?:test|spec)s?\.\w+$|[a-z]Tests?\.\w+$/,
  ],
  ["prose", /\.(?:md|mdx|rst|txt|adoc|log|patch|diff)$|(?:^|\/)(?:changelog|readme|license|\.gitignore)$/i],
];
const REGENERATED =
  /^\.?(?:node_modules|dist|_?build|out|output|target|bin|obj|vendor|v?env|next|nuxt|turbo|tox|gradle|terraform|coverage|htmlcov|logs?|generated|deriveddata|pods)$|cache|te?mp|scratch|egg-info|-lock\.\w+$|^test\w*\.(?:db|sqlite3?)$|\.(?:py[co]|o|so|class|log|lock|bak|orig|rej|swp|pid)$/i;
const PRECIOUS =
  /^(?:uploads?|data|backups?|documents|photos|pictures|media|\.git|\.ssh|\.env|~|\$HOME)$|\.(?:db|sqlite3?|dump|pem)$/i;

/** Whether a file's or a folder's name says that it holds what cannot be made again. */
export function isPrecious(name: string): boolean {
  return PRECIOUS.test(name);
}

/** Whether a build, an install or a test run makes a file or a folder of this name again. */
export function isRegenerated(name: string): boolean {
  return REGENERATED.test(name);
}

export function roleOf(path: string): Role {
  return ROLES.find(([, pattern]) => pattern.test(path))?.[0] ?? "code";
}
