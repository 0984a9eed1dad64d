/** A request that the Worker turns down before the core sees it. */
export class Refusal extends Error {
  readonly status: number;
  readonly code: string;
  readonly headers: Record<string, string>;

  constructor(status: number, code: string, message: string, headers: Record<string, string> = {}) {
    super(message);
    this.status = status;
    this.code = code;
    this.headers = headers;
  }

  get body(): string {
    return JSON.stringify({ error: { code: this.code, message: this.message } });
  }
}

// The refusals below are the host server's, to the byte; a test compares them.

const MAX_BODY_BYTES = 4 << 20;

export const notFound = () => new Refusal(404, "NOT_FOUND", "no such route; /openapi.json lists them");

export const onlyPost = () => new Refusal(405, "METHOD_NOT_ALLOWED", "this route takes only POST", { Allow: "POST" });

export const rateLimited = () =>
  new Refusal(429, "RATE_LIMITED", "too many anonymous requests from this client; wait, or use an agent's token", {
    "Retry-After": "60", // the longest period that the binding can have
  });

export const needsToken = () =>
  new Refusal(401, "UNAUTHENTICATED", "this request needs a token, sent as Authorization: Bearer <token>", {
    "WWW-Authenticate": 'Bearer realm="preflight"',
  });

/** Returns the length that the headers give the body, if any, unless it is over the limit. */
export function declaredLength(headers: Headers): number | undefined {
  if (!headers.has("Content-Length") || headers.has("Transfer-Encoding")) return undefined;
  const length = Number(headers.get("Content-Length"));
  if (length <= MAX_BODY_BYTES) return length;
  throw new Refusal(413, "PAYLOAD_TOO_LARGE", "the body is larger than the limit of 4 MiB");
}

/** Returns the length of the body, once its headers are in order. */
export function checkBodyHeaders(headers: Headers): number {
  const length = declaredLength(headers);
  if (length === undefined) throw new Refusal(411, "LENGTH_REQUIRED", "the request needs a Content-Length");
  if (!/^application\/json\s*(;|$)/i.test(headers.get("Content-Type") ?? "")) {
    throw new Refusal(415, "UNSUPPORTED_MEDIA_TYPE", "the Content-Type must be application/json");
  }
  if (!/^(identity)?$/i.test(headers.get("Content-Encoding") ?? "")) {
    throw new Refusal(415, "UNSUPPORTED_CONTENT_ENCODING", "the body must not have a Content-Encoding");
  }
  return length;
}
