export const ORIGINS: Record<string, string> = {
  ci: "CI",
  cli: "Command line",
  browser: "Browser",
  demo: "Demo · scripted",
};
