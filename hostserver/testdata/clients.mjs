// Lists and calls the tools with each TypeScript client, and prints what each saw.
// Usage: node clients.mjs URL ARGUMENTS_JSON
import * as current from "@modelcontextprotocol/client";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const [url, argumentsText] = process.argv.slice(2);
const { snapshot, requirements, capability_key } = JSON.parse(argumentsText);
const info = { name: "test", version: "1" };

async function use(client, Transport, address) {
  let version;
  const watch = (target, init) => {
    version = new Headers(init?.headers).get("mcp-protocol-version") ?? version;
    return fetch(target, init);
  };
  const requestInit = { headers: { "CF-Connecting-IP": address } };
  await client.connect(new Transport(new URL(url), { requestInit, fetch: watch }));
  const { tools } = await client.listTools();
  const call = (name, values) => client.callTool({ name, arguments: values });
  const check = () => call("check_mcp_capability", { snapshot, requirements, capability_key });
  const seen = {
    tools: tools.length,
    verdict: (await check()).structuredContent.report.verdict,
    limited: (await check()).structuredContent.error.code,
    findings: (await call("lint_mcp_snapshot", { snapshot, requirements })).structuredContent.findings.length,
    diff: (await call("diff_mcp_snapshots", { snapshot, previous: snapshot })).structuredContent.verdict,
    wrong: await call("check_mcp_capability", {}).catch((error) => error.code),
  };
  await client.close();
  return { ...seen, version };
}

const negotiating = new current.Client(info, { versionNegotiation: { mode: "auto" } });
console.log(
  JSON.stringify({
    sdk1: await use(new Client(info), StreamableHTTPClientTransport, "203.0.113.1"),
    client2: await use(new current.Client(info), current.StreamableHTTPClientTransport, "203.0.113.2"),
    client2auto: await use(negotiating, current.StreamableHTTPClientTransport, "203.0.113.3"),
  }),
);
