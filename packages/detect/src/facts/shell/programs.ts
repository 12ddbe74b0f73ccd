import type { CheckKind, Loss, Operation } from "../calls/operation.ts";
import type { ShellCommand } from "./commands.ts";

type Table<Value> = readonly [Value, RegExp][];

/**
 * Each list is one string, parted by a comma and white space. An entry is a regular expression for how a command
 * starts, in whole words. In it `…` stands for any further words.
 */
function tableOf<Value extends string>(lists: Record<Value, string>): Table<Value> {
  return Object.entries<string>(lists).map(([value, list]) => {
    const starts = list.split(/,\s+/).map((entry) => entry.replaceAll(" …", "(?: \\S+){0,12}"));
    return [value as Value, new RegExp(`^(?:${starts.join("|")})(?: |$)`)];
  });
}

const SCRIPT = "(?:npm|pnpm|yarn|bun|deno|make|just|task|rake|turbo|nx|mix|composer) … ";

const LOSSES = tableOf<Loss>({
  "uncommitted work": `git reset … --hard, git clean … (?:-[a-z]*f[a-z]*|--force), git checkout … (?:--|\\.|-f|--force),
    git restore(?! --staged(?!.* --worktree)), git stash (?:drop|clear), git switch … (?:-f|--force|--discard-changes)`,
  "git history": `git push … (?:-f|--force|--force-with-lease\\S*|--mirror|--delete|[+:]\\S+), git branch … -D,
    git filter-(?:branch|repo), gh repo delete`,
  infrastructure: `(?:terraform|tofu|terragrunt|pulumi|cdk|vagrant|fly|flyctl) … destroy, (?:terraform|tofu) apply … -destroy,
    kubectl … delete … (?:namespaces?|ns|pvc?|persistentvolume\\w*|statefulsets?|deploy|deployments?|--all)(?:/\\S+)?,
    helm (?:uninstall|delete), aws … (?:delete|terminate)-\\S+, (?:gcloud|az|doctl|eksctl) … delete, heroku apps:destroy`,
  data: `dropdb, mysqladmin … drop, redis-cli … (?:flush(?:all|db)|FLUSH(?:ALL|DB)), mongo(?:sh)? .*\\.(?:drop(?:Database)?\\(|deleteMany\\(\\{\\}\\))\\S*, bq … rm,
    docker volume (?:rm|prune), docker(?: |-)compose … down … (?:-v|--volumes), docker system prune … --volumes,
    aws s3 rb, aws s3 rm … --recursive, gsutil … rm … -r, prisma migrate reset, prisma … --(?:force-reset|accept-data-loss),
    (?:rails|rake) db:(?:drop|reset), (?:python3? )?manage(?:\\.py)? (?:flush|reset_db), php artisan (?:migrate:fresh|db:wipe),
    supabase db reset, heroku pg:reset, alembic downgrade base, mkfs\\S*, dd … of=/dev/(?!null)\\S+`,
  files: "rm, shred, find … -delete, find … -exec rm",
});

const CHECKS = tableOf<CheckKind>({
  tests: `py\\.?test, unittest, nose2?, tox, nox, jest, vitest, mocha, ava, rspec, phpunit, pest, ctest, bats, cypress run,
    (?:go|cargo|dotnet|swift|flutter|dart|playwright|bazel|rails|sbt|zig|php artisan) (?:test|nextest), node … --test,
    (?:mvnw?|gradlew?) … (?:\\S*:)?(?:test|verify|check), ${SCRIPT}(?:t|tests?|spec)(?:[:_-]\\S+)?, make check,
    (?:python3? )?(?:\\S*/)?(?:manage\\.py test|run_?tests?\\.(?:py|sh)|bin/test)`,
  lint: `eslint, biome, ruff, flake8, pylint, mypy, pyright, rubocop, golangci-lint, shellcheck, cargo clippy, go vet,
    pre-commit run, tsc … --noEmit, ${SCRIPT}(?:lint|type-?check)(?:[:_-]\\S+)?`,
  build: `tsc, (?:go|cargo|dotnet|swift|docker|next|vite|bazel) (?:build|check), (?:mvnw?|gradlew?) … (?:build|compile|package),
    ${SCRIPT}(?:build|compile)(?:[:_-]\\S+)?`,
});

/** The first list that matches decides. A program in none of them may do anything. */
const DOINGS = tableOf({
  // A rehearsal changes nothing, and a job that the shell itself started is the agent's own. The rest are programs
  // that read, with an option that makes them do more.
  run: `\\S+ … --(?:dry-run\\S*|help), git clean … -[a-z]*n[a-z]*, kill … [%$]\\S+, find … -(?:exec|execdir|ok)(?! rm ),
    find … -f(?:print\\w*|ls), (?:sort|tree) … -o\\S*, (?:sort|git) … --output\\S*, uniq … [^-\\d]\\S* [^-]\\S*, date … (?:-s|--set\\S*),
    fd … (?:-[xX]|--exec\\S*), rg … --pre\\S*, sed (?:-[nEre] )*\\S*[/\\d$]g?w_\\S+, docker (?:run|rmi)`,
  delete: `rm, rmdir, shred, unlink, truncate, git (?:rm|clean), find … (?:-delete|-exec rm), (?:kubectl|docker) (?:delete|rm),
    (?:apt|apt-get|yum|dnf) … (?:remove|purge)`,
  operate: `reboot, shutdown, p?kill, killall, git push, (?:systemctl|service|docker|kubectl) … (?:restart|stop|start|apply|scale),
    (?:terraform|tofu) apply`,
  change: `mv, git (?:mv|apply), chmod, chown, patch, apply_patch, (?:sed|perl) … (?:-[a-zA-Z]{0,3}i\\S*|--in-place\\S*)`,
  create: "cp, ln, mkdir, touch, tee, git clone",
  read: `ls, cat, head, tail, less, more, nl, [ef]?grep, rg, ag, fd, find, wc, pwd, cd, stat, file, du, df, ps, sort, uniq,
    cut, tr, sed, jq, diff, cmp, tree, which, whoami, uname, date, echo, printf, true, test, \\[, sleep, basename, dirname,
    realpath, printenv, export, set, git (?:log|diff|status|show|blame|grep|ls-files|rev-parse),
    (?:gh|kubectl|docker|helm|gcloud|az|terraform)(?: [a-z-]+)? (?:list|view|get|show|describe|logs|ps|status)`,
});

/** How many words of a command, and how much of each, decide what it is. */
const [MAX_WORDS, MAX_WORD_LENGTH] = [24, 120];

/** What a command does, going by the program and its arguments. */
export function natureOf({ program, args }: ShellCommand): Pick<Operation, "doing" | "check" | "loss"> {
  const words = program === "git" ? withoutGitOptions(args) : args;
  // A quoted argument stays one word, so that a commit's message cannot pass for its options.
  const shown = words.slice(0, MAX_WORDS).map((word) => word.slice(0, MAX_WORD_LENGTH).replace(/\s/g, "_"));
  const line = [program, ...shown].join(" ");
  const lookUp = <Value>(table: Table<Value>): Value | undefined =>
    table.find(([, starts]) => starts.test(line))?.[0];

  const doing = lookUp(DOINGS);
  if (doing === "run" || doing === "read") return { doing };
  const loss = lookUp(LOSSES);
  return loss ? { doing: "delete", loss } : { doing: doing ?? "run", check: lookUp(CHECKS) };
}

function withoutGitOptions(args: readonly string[]): readonly string[] {
  let at = 0;
  while (args[at]?.startsWith("-")) at += /^-[cC]$/.test(args[at] ?? "") ? 2 : 1;
  return args.slice(at);
}
