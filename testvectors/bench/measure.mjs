/** Warms a job up for one budget of milliseconds, then times it for another. */
export async function medianMilliseconds(budget, job) {
  for (const start = performance.now(); performance.now() - start < budget; ) await job();
  const times = [];
  for (const start = performance.now(); times.length === 0 || performance.now() - start < budget; ) {
    const before = performance.now();
    await job();
    times.push(performance.now() - before);
  }
  return times.sort((a, b) => a - b)[times.length >> 1].toFixed(6);
}
