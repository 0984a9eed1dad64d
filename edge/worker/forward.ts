import { declaredLength, Refusal } from "./refusal.js";
import type { Origin } from "./settings.js";

// The origin believes an address header once the secret comes with it, so none may be the visitor's own.
const DROPPED = ["Host", "Preflight-Client-IP", "Preflight-Proxy-Secret", "X-Forwarded-For"];

/** Passes a request to the origin, with the visitor's address and the secret that vouches for it. */
export async function forward(request: Request, origin: Origin): Promise<Response> {
  // Assigned, not resolved: a path like //example.com must stay a path.
  const { pathname, search } = new URL(request.url);
  const target = Object.assign(new URL(origin.url), { pathname, search });

  const headers = new Headers(request.headers);
  for (const name of DROPPED) headers.delete(name);
  headers.set("Preflight-Proxy-Secret", origin.secret);
  const visitor = request.headers.get("CF-Connecting-IP");
  if (visitor) headers.set("Preflight-Client-IP", visitor);

  // The origin may refuse before it has read the body. Were that still streaming from
  // the visitor, the refusal could be lost with the connection.
  const body =
    request.body && declaredLength(request.headers) !== undefined ? await request.arrayBuffer() : request.body;
  const response = await fetch(target, { method: request.method, headers, body, redirect: "manual" }).catch(() => null);
  if (response && !isGatewayPage(response)) return response;
  await response?.body?.cancel();
  throw new Refusal(502, "ORIGIN_UNREACHABLE", "the host server behind this Worker cannot be reached; try again later");
}

/** On Cloudflare, fetching a dead origin does not throw: it gives an error page with one of these statuses. */
function isGatewayPage({ status }: Response): boolean {
  return status === 502 || status === 504 || (status >= 520 && status <= 530);
}
