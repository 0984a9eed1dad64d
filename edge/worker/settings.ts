import { Refusal } from "./refusal.js";

/** The bindings and variables of wrangler.toml. TOML allows a variable to be more than a string. */
export interface Env {
  RATE_LIMITER: { limit(options: { key: string }): Promise<{ success: boolean }> };
  ANONYMOUS_CHECKS?: string | boolean;
  MAX_EDGE_BYTES?: string | number;
  ORIGIN_URL?: string;
  PROXY_SECRET?: string;
}

export interface Origin {
  url: URL;
  secret: string;
}

const MIN_SECRET_LENGTH = 32;
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

const invalid = (message: string) => new Refusal(500, "EDGE_MISCONFIGURED", message);

export function anonymousChecks(env: Env): boolean {
  const value = String(env.ANONYMOUS_CHECKS ?? false);
  if (value !== "true" && value !== "false") throw invalid("ANONYMOUS_CHECKS must be true or false");
  return value === "true";
}

export function maxEdgeBytes(env: Env): number {
  const value = String(env.MAX_EDGE_BYTES);
  if (!/^\d+$/.test(value)) throw invalid("MAX_EDGE_BYTES must be a whole number of bytes");
  return Number(value);
}

export function origin({ ORIGIN_URL, PROXY_SECRET = "" }: Env): Origin | undefined {
  if (!ORIGIN_URL) return undefined;
  const url = URL.parse(ORIGIN_URL);
  if (!url || url.href !== `${url.origin}/`) {
    throw invalid("ORIGIN_URL must be a scheme and a host with nothing after them, like https://origin.example.com");
  }
  if (url.protocol !== "https:" && !(url.protocol === "http:" && LOOPBACK.test(url.hostname))) {
    throw invalid("ORIGIN_URL must use HTTPS unless it is a loopback address");
  }
  if (PROXY_SECRET.length < MIN_SECRET_LENGTH) {
    throw invalid(`ORIGIN_URL needs the secret PROXY_SECRET, of at least ${MIN_SECRET_LENGTH} characters`);
  }
  return { url, secret: PROXY_SECRET };
}
