// Asking `agro web`, and asking again for as long as the page can be seen.

const PATIENCE_MS = 15000;
const RETRY_MS = 1000;
export const TOO_MANY_REQUESTS = 429;

/**
 * @template T
 * @typedef {object} Answer
 * @property {number} status 0 if the server cannot be reached.
 * @property {?T} data
 * @property {string} problem Why there is no data.
 * @property {number} born When the cluster was asked, as performance.now() counts. Viewers share answers.
 */

/**
 * @param {string} path
 * @param {Record<string, string | number>} parameters
 * @returns {Promise<Answer<any>>}
 */
export async function ask(path, parameters = {}) {
  try {
    const query = new URLSearchParams(Object.entries(parameters).map(([name, value]) => [name, String(value)]));
    // @ts-expect-error: TypeScript 4.8 does not know AbortSignal.timeout.
    const response = await fetch(`api/${path}?${query}`, { signal: AbortSignal.timeout(PATIENCE_MS) });
    const { status } = response;
    const born = performance.now() - Number(response.headers.get("Agro-Age-Ms"));
    return response.ok ? { status, born, data: await response.json(), problem: "" }
      : { status, born, data: null, problem: (await response.text()).trim() };
  } catch (error) {
    return { status: 0, born: 0, data: null, problem: "agro web does not answer" };
  }
}

/**
 * A viewer who found the queue full comes back sooner than one who was served, and so gets the next place in it.
 * @param {Answer<unknown>} failure
 */
export const retryMs = ({ status }) => (status === TOO_MANY_REQUESTS ? 100 + 200 * Math.random() : RETRY_MS);

/**
 * Runs `step` again and again, one at a time.
 * @param {() => Promise<number>} step Resolves to the milliseconds until its next run.
 * @returns {() => void} Brings the next run forward.
 */
export function repeat(step) {
  let timer = 0;
  let running = false;
  let hurried = false;

  /** @param {number} delay */
  function rest(delay) {
    running = false;
    timer = setTimeout(run, hurried ? 0 : delay);
  }

  function run() {
    clearTimeout(timer);
    hurried = running;
    if (running || document.hidden) return;
    running = true;
    step().then(rest, (error) => {
      rest(RETRY_MS);
      throw error;
    });
  }

  document.addEventListener("visibilitychange", run);
  timer = setTimeout(run);
  return run;
}
