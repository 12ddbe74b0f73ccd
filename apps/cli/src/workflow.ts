export const WORKFLOW_PATH = ".github/workflows/spanreel.yml";

/** A GitHub workflow that runs the gate. `setUp` is the lines of any further steps that the agent needs. */
export function workflowWith(setUp: readonly string[]): string {
  return `name: Golden sets
on: [push, pull_request]

jobs:
  replay:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm ci${setUp.map((line) => `\n      ${line}`).join("")}
      - run: npx --no-install spanreel replay golden-sets
        env: # Optional: keeps the results on your server.
          SPANREEL_URL: \${{ vars.SPANREEL_URL }}
          SPANREEL_API_KEY: \${{ secrets.SPANREEL_API_KEY }}
`;
}
