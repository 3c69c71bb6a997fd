/** For how many seconds an answer asks to be left alone. */
export function pauseOf(headers: { get(name: string): string | null }): number {
  // As in `"resolvers";r=0;t=55`: nothing remains of that quota, which is renewed in 55 seconds, rounded down.
  const renewals = (headers.get("ratelimit") ?? "")
    .split(",")
    .filter((quota) => /;\s*r\s*=\s*0\b/.test(quota))
    .map((quota) => Number(/;\s*t\s*=\s*(\d+)/.exec(quota)?.[1]) + 1);
  const after = headers.get("retry-after") ?? "";
  const now = Date.parse(headers.get("date") ?? "") || Date.now();
  const asked = /^[\d.]+$/.test(after) ? Number(after) : (Date.parse(after) - now) / 1000;
  return Math.ceil(Math.max(0, ...[...renewals, asked].filter(Number.isFinite)));
}
