/** Returns the key under which an address is rate-limited: itself for IPv4, mapped or not, and its /64 for IPv6. */
export function rateKey(address: string): string {
  // The URL parser settles every spelling of IPv6 to lower-case hexadecimal groups.
  const canonical = URL.parse(`http://[${address}]`)?.hostname.slice(1, -1);
  if (!canonical) return address;

  const [head = [], tail = []] = canonical.split("::").map((side) => (side ? side.split(":") : []));
  const groups = [...head, ...Array<string>(8 - head.length - tail.length).fill("0"), ...tail];
  if (groups.slice(0, 6).join(":") !== "0:0:0:0:0:ffff") return `${groups.slice(0, 4).join(":")}::/64`;
  const halves = groups.slice(6).map((group) => Number.parseInt(group, 16));
  return halves.flatMap((half) => [half >> 8, half & 0xff]).join(".");
}
