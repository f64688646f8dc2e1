// Asking `agro web`, and asking again for as long as the page can be seen.

const PATIENCE_MS = 15000;
export const RETRY_MS = 1000;

// Resolves to {status, data} or {status, problem}. The status is 0 if the server cannot be reached.
export async function ask(path, parameters = {}) {
  try {
    const url = `api/${path}?${new URLSearchParams(parameters)}`;
    const response = await fetch(url, { signal: AbortSignal.timeout(PATIENCE_MS) });
    const { status } = response;
    return response.ok ? { status, data: await response.json() } : { status, problem: (await response.text()).trim() };
  } catch (error) {
    return { status: 0, problem: "agro web does not answer" };
  }
}

// Runs `step` again and again, one at a time. It resolves to the milliseconds until its next run.
// Returns a function that brings the next run forward.
export function repeat(step) {
  let timer = 0;
  let running = false;
  let hurried = false;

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
