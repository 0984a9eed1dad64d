// Gives each line of standard input, a tools/list result, to both TypeScript SDK
// clients, and prints what they make of it. The server is a stub in this process.
import { createInterface } from "node:readline";
import { Client as Client2 } from "@modelcontextprotocol/client";
import { Client as Client1 } from "@modelcontextprotocol/sdk/client/index.js";

console.warn = () => {}; // Ajv mentions each format that it does not know

function serving(listing) {
  const transport = {
    async start() {},
    async close() {
      transport.onclose?.();
    },
    async send({ id, method }) {
      if (id === undefined) return;
      const result = {
        initialize: {
          protocolVersion: "2025-11-25",
          capabilities: { tools: {} },
          serverInfo: { name: "stub", version: "1" },
        },
        "tools/list": listing,
        "tools/call": { content: [], isError: true },
      }[method];
      queueMicrotask(() => transport.onmessage({ jsonrpc: "2.0", id, result }));
    },
  };
  return transport;
}

async function offer(Client, line) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(serving(JSON.parse(line)));
  const outcome = { refusal: "", failingCalls: [] };
  try {
    const { tools } = await client.listTools();
    for (const { name } of tools) {
      await client.callTool({ name, arguments: {} }).catch(() => outcome.failingCalls.push(name));
    }
  } catch (error) {
    outcome.refusal = String(error).slice(0, 300);
  }
  await client.close();
  return outcome;
}

for await (const line of createInterface({ input: process.stdin })) {
  console.log(
    JSON.stringify({ "mcp-sdk-ts": await offer(Client1, line), "mcp-sdk-ts-v2": await offer(Client2, line) }),
  );
}
