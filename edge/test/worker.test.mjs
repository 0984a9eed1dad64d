import assert from "node:assert/strict";
import { test } from "node:test";
import { anonymousChecks, maxEdgeBytes, origin } from "../worker/settings.js";
import { rateKey } from "../worker/visitor.js";

const PROXY_SECRET = "s".repeat(32);

test("the origin is HTTPS or loopback, and nothing more than an origin", () => {
  for (const url of ["https://origin.example", "https://origin.example:8443/", "http://127.0.0.1:1", "http://[::1]"]) {
    assert.equal(origin({ ORIGIN_URL: url, PROXY_SECRET }).url.href, new URL(url).href);
  }
  for (const url of [
    "origin.example",
    "http://origin.example",
    "http://localhost.example",
    "http://127.0.0.1.example",
    "ftp://localhost",
    "https://origin.example/base",
    "https://origin.example?query",
    "https://user@origin.example",
  ]) {
    assert.throws(() => origin({ ORIGIN_URL: url, PROXY_SECRET }), /ORIGIN_URL must/, url);
  }
  assert.equal(origin({ ORIGIN_URL: "" }), undefined);
});

test("a setting that does not parse is named", () => {
  assert.throws(() => origin({ ORIGIN_URL: "https://origin.example" }), /PROXY_SECRET/);
  assert.throws(() => origin({ ORIGIN_URL: "https://origin.example", PROXY_SECRET: "s".repeat(31) }), /PROXY_SECRET/);
  assert.throws(() => anonymousChecks({ ANONYMOUS_CHECKS: "yes" }), /ANONYMOUS_CHECKS/);
  assert.throws(() => maxEdgeBytes({ MAX_EDGE_BYTES: "64k" }), /MAX_EDGE_BYTES/);
  assert.equal(anonymousChecks({}), false);
});

test("IPv6 is limited by /64, and mapped IPv4 as IPv4", () => {
  const keys = {
    "192.0.2.1": ["192.0.2.1", "::ffff:192.0.2.1", "0:0:0:0:0:FFFF:C000:0201"],
    "2001:db8:0:0::/64": ["2001:db8::", "2001:DB8::1", "2001:0db8:0000:0000:1:2:3:4", "2001:db8::1:2:3:4"],
    "2001:db8:0:1::/64": ["2001:db8::1:2:3:4:5", "2001:db8:0:1::"],
    "0:0:0:0::/64": ["::", "::1"],
  };
  for (const [key, addresses] of Object.entries(keys)) {
    for (const address of addresses) assert.equal(rateKey(address), key, address);
  }
});
