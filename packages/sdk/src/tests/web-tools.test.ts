import { listen } from "@spanreel/models/serving/loopback";
import { isPublicAddress } from "@spanreel/tools/web/address";
import { expect, onTestFinished, test, vi } from "vitest";
import { fetchUrl, mcpTools, webSearch } from "../index.ts";
import { call, play } from "../testing/fixtures.ts";

async function serve(handle) {
  const paths = [];
  const { url, close } = await listen(
    async (request, response) => paths.push(request.url) && handle(request, response),
  );
  onTestFinished(close);
  return { url, paths, port: new URL(url).port };
}

const use = async (tools, name, args) =>
  (await play({ tools, healer: false }, "Look it up", [call(name, args), "Hm."])).stepsOf("tool")[0];
const resolve = async () => ["127.0.0.1"];

test.each(
  "127.0.0.1 10.1.2.3 172.16.0.1 192.168.0.1 169.254.1.1 100.64.0.1 0.0.0.0 :: ::1 fe80::1 fd00::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: x".split(
    " ",
  ),
)("%s is not public", (address) => expect(isPublicAddress(address)).toBe(false));
test.each(["93.184.216.34", "2606:4700::1"])("%s is public", (address) =>
  expect(isPublicAddress(address)).toBe(true),
);

test("a name or a redirect that leads to loopback is refused before connecting", async () => {
  const inner = await serve((_, response) => response.end("secret"));
  const outer = await serve((_, response) =>
    response.writeHead(302, { location: `http://inner.test:${inner.port}/` }).end(),
  );
  const tools = [fetchUrl({ resolve, privateHosts: ["outer.test"] })];
  for (const url of [inner.url, `http://inner.test:${inner.port}/`, `http://outer.test:${outer.port}/`]) {
    expect((await use(tools, "fetch_url", { url })).errorClass).toBe("permission");
  }
  expect([outer.paths, inner.paths]).toEqual([["/"], []]);
});

test("a name is resolved once, and an endless body is cut", async () => {
  const { port } = await serve((_, response) => {
    const writing = setInterval(() => response.write("x".repeat(4096)), 1);
    response.on("close", () => clearInterval(writing));
  });
  let lookups = 0;
  const tools = [
    fetchUrl({ maxBytes: 10_000, privateHosts: ["site.test"], resolve: () => ++lookups && resolve() }),
  ];
  expect((await use(tools, "fetch_url", { url: `http://site.test:${port}/` })).result).toMatch(
    /^x{10000}\n\[Truncated/,
  );
  expect(lookups).toBe(1);
});

test("web search goes through the SearXNG server that is named", async () => {
  const { url, paths } = await serve((_, response) =>
    response.end(JSON.stringify({ results: [{ title: "T", url: "u", content: "C" }] })),
  );
  expect((await use([webSearch({ endpoint: url })], "web_search", { query: "a&b" })).result).toBe(
    '[{"title":"T","url":"u","snippet":"C"}]',
  );
  expect(paths).toEqual(["/search?q=a%26b&format=json"]);
});

async function mcpServer(serving: string) {
  const program = `import { McpServer } from "@modelcontextprotocol/server";
    import { serveStdio, StdioServerTransport } from "@modelcontextprotocol/server/stdio";
    const server = new McpServer({ name: "s", version: "1" });
    server.registerTool("now", { description: "Now.", annotations: { readOnlyHint: true } }, () => ({ content: [{ type: "text", text: "noon" }] }));
    ${serving}`;
  const { tools, close } = await mcpTools({
    command: process.execPath,
    args: ["--input-type=module", "-e", program],
  });
  onTestFinished(close);
  return tools;
}

test.each([
  ["older", "await server.connect(new StdioServerTransport())"],
  ["current", 'serveStdio(() => server, { legacy: "reject" })'],
])("an MCP server that knows only the %s handshake gives its tools, with their hints", async (_, serving) => {
  const tools = await mcpServer(serving);
  expect([tools[0].effect, (await use(tools, "now", {})).result]).toEqual(["read", "noon"]);
});

test("an MCP call may take more than a minute", async () => {
  const [now] = await mcpServer("serveStdio(() => server)");
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => vi.useRealTimers());
  const result = now.execute({}, { signal: new AbortController().signal });
  // The request is sent and its timer set within microtasks, and the reply can be read only after those.
  for (let tick = 0; tick < 1000; tick++) await Promise.resolve();
  expect(vi.getTimerCount()).toBe(1);
  vi.advanceTimersByTime(90_000);
  vi.useRealTimers();
  expect(await result).toBe("noon");
});
