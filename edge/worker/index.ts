/** The Worker: it answers the stateless routes itself, and passes the rest to the host server. */

import { type Op, PreflightError } from "preflight-wasm";
import { preflight } from "./evaluator.js";
import { forward } from "./forward.js";
import { checkBodyHeaders, needsToken, notFound, onlyPost, Refusal, rateLimited } from "./refusal.js";
import { anonymousChecks, type Env, maxEdgeBytes, origin } from "./settings.js";
import { rateKey } from "./visitor.js";

const STATELESS = new Map<string, Op>([
  ["/v0/snapshot-lint", "lint"],
  ["/v0/inline-checks", "check"],
  ["/v0/snapshot-diff", "diff"],
]);

const ADMIN = /^\/+admin(\/|$)/i;

// The stateless routes keep nothing and read no cookie, so any page may call them.
const CORS = { "Access-Control-Allow-Origin": "*", "Access-Control-Expose-Headers": "Retry-After, WWW-Authenticate" };
const CORS_PREFLIGHT = {
  "Access-Control-Allow-Methods": "POST",
  "Access-Control-Allow-Headers": "Authorization, Content-Type",
  "Access-Control-Max-Age": "86400",
};

export default {
  async fetch(request: Request, env: Env): Promise<Response> {
    const path = plainPath(request.url);
    const op = STATELESS.get(path);
    if (ADMIN.test(path)) return explain(notFound());
    if (!op) return passOn(request, env).catch(explain);

    const answer = await evaluate(request, env, op).catch(explain);
    const response = new Response(answer.body, answer); // the origin's headers are immutable
    for (const [name, value] of Object.entries(CORS)) response.headers.set(name, value);
    return response;
  },
};

/** The origin decodes a path before it routes it, so /%61dmin is /admin. */
function plainPath(url: string): string {
  return new URL(url).pathname.replace(/%[0-7][\da-f]/gi, decodeURIComponent);
}

async function passOn(request: Request, env: Env): Promise<Response> {
  const host = origin(env);
  if (host) return forward(request, host);
  throw new Refusal(
    501,
    "ORIGIN_NOT_CONFIGURED",
    `this Worker has no ORIGIN_URL, so it serves only /playground, ${[...STATELESS.keys()].join(", ")}`,
  );
}

async function evaluate(request: Request, env: Env, op: Op): Promise<Response> {
  const { method, headers } = request;
  if (method === "OPTIONS" && headers.has("Origin"))
    return new Response(null, { status: 204, headers: CORS_PREFLIGHT });
  if (method !== "POST") throw onlyPost();

  // Only the origin can tell a good token from a bad one. Lint takes none.
  if (op !== "lint" && headers.get("Authorization") && (env.ORIGIN_URL || !anonymousChecks(env))) {
    return passOn(request, env);
  }

  const { success } = await env.RATE_LIMITER.limit({ key: rateKey(headers.get("CF-Connecting-IP") ?? "") });
  if (!success) throw rateLimited();
  if (op !== "lint" && !anonymousChecks(env)) throw needsToken();

  const limit = maxEdgeBytes(env);
  if (checkBodyHeaders(headers) <= limit) {
    return json(200, preflight.call(op, new Uint8Array(await request.arrayBuffer())));
  }
  if (env.ORIGIN_URL) return passOn(request, env);
  throw new Refusal(
    413,
    "PAYLOAD_TOO_LARGE",
    `the body is larger than this Worker's MAX_EDGE_BYTES of ${limit}, and it has no ORIGIN_URL to pass it to`,
  );
}

function explain(error: unknown): Response {
  if (error instanceof PreflightError) return json(error.status, error.body);
  if (error instanceof Refusal) return json(error.status, error.body, error.headers);
  console.error(String(error));
  return explain(new Refusal(500, "INTERNAL_ERROR", "the server failed; its log has the cause"));
}

function json(status: number, body: string, headers: Record<string, string> = {}): Response {
  return new Response(body, {
    status,
    headers: {
      "Content-Type": "application/json",
      "Cache-Control": "no-store",
      "X-Content-Type-Options": "nosniff",
      ...headers,
    },
  });
}
