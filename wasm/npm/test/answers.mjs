/** Answers the cases of wasmtest with the package, on whichever platform imported it. */
export function answers({ PreflightError }, preflight, cases) {
  return cases.map(({ op, now, runId, request }) => {
    const bytes = Uint8Array.from(atob(request), (character) => character.charCodeAt(0));
    try {
      return { status: 200, body: preflight.call(op, bytes, { now: new Date(now), runId }) };
    } catch (error) {
      return error instanceof PreflightError ? { status: error.status, body: error.body } : { body: String(error) };
    }
  });
}
