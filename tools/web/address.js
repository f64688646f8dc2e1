// The view as a fragment of the page's address, and the browser's history of views.

// Browsers refuse a page that rewrites its address much more often.
const WRITE_MS = 400;
const ID_MAX = (BigInt(1) << BigInt(64)) - BigInt(1);
const QUOTED_MAX = 40;

/**
 * @typedef {object} View
 * @property {string} [instance]
 * @property {number} [x] In whole units, as are y and floor.
 * @property {number} [y]
 * @property {number} [zoom] Pixels to a unit.
 * @property {number} [floor] Only ground below this height shows.
 * @property {string} [id]
 * @property {number} [follow] 1 or 0.
 *
 * @typedef {{wanted: string, read: (text: string) => string | number | null}} Reader
 */

/**
 * Spaces and commas may part the digits, as they do in what people paste.
 * @param {number} least
 * @returns {Reader}
 */
const wholeFrom = (least) => ({
  wanted: `a whole number from ${least} to ${ID_MAX}`,
  read(text) {
    const digits = text.replace(/[\s,\u200b]/g, "");
    return /^\d{1,40}$/.test(digits) && BigInt(digits) >= least && BigInt(digits) <= ID_MAX ? String(BigInt(digits)) : null;
  },
});

/** @type {(min: number, max: number) => Reader} */
const between = (min, max) => ({
  wanted: `a number from ${min} to ${max}`,
  read: (text) => (text.trim() && Number(text) >= min && Number(text) <= max ? Number(text) : null),
});

/** @type {Map<string, Reader>} */
const READERS = new Map(Object.entries({
  instance: wholeFrom(0),
  x: between(-1e7, 1e7),
  y: between(-1e7, 1e7),
  zoom: between(2e-5, 100),
  floor: between(-1e7, 1e7),
  id: wholeFrom(1),
  follow: { wanted: "0 or 1", read: (/** @type {string} */ text) => (/^[01]$/.test(text) ? Number(text) : null) },
}));

/** @param {string} text */
const quoted = (text) => `“${text.length > QUOTED_MAX ? `${text.slice(0, QUOTED_MAX)}…` : text}”`;

/**
 * What can be used of some names and values, and the first thing that is wrong with the rest, or "".
 * @param {Iterable<[string, string]>} pairs
 * @returns {{view: View, problem: string}}
 */
export function readView(pairs) {
  /** @type {Record<string, string | number>} */
  const view = {};
  const problems = [];
  for (const [name, text] of pairs) {
    const reader = READERS.get(name);
    const value = reader ? reader.read(text) : null;
    if (value !== null) view[name] = value;
    else if (reader) problems.push(`${name} must be ${reader.wanted}, not ${quoted(text)}`);
    else problems.push(`${quoted(name)} is none of ${[...READERS.keys()].join(", ")}`);
  }
  if ("x" in view !== "y" in view) problems.push("x and y must come together");
  return { view, problem: problems[0] || "" };
}

/** @param {string} fragment With its "#". */
export const readFragment = (fragment) => readView(new URLSearchParams(fragment.slice(1)));

/** @param {View} view */
export const fragmentOf = (view) => `#${Object.entries(view).map((pair) => pair.join("=")).join("&")}`;

// Each jump gets an entry in the history, and so does all the panning and zooming between two jumps.
export class Address {
  /** @param {() => void} onTravel Called when Back, Forward or typing has changed the address. */
  constructor(onTravel) {
    this.timer = 0;
    this.unwritten = "";
    this.hasMoved = false;
    addEventListener("popstate", () => {
      this.unwritten = "";
      this.hasMoved = false;
      onTravel();
    });
  }

  /** @param {View} view */
  show(view) {
    this.unwritten = Object.keys(view).length ? fragmentOf(view) : "";
    if (!this.timer) this.timer = setTimeout(() => this.write(), WRITE_MS);
  }

  write() {
    clearTimeout(this.timer);
    if (this.unwritten && this.unwritten !== location.hash) history.replaceState(null, "", this.unwritten);
    this.timer = 0;
    this.unwritten = "";
  }

  // Call these two before the view that they lead to is shown.
  jump() {
    this.write();
    history.pushState(null, "");
    this.hasMoved = false;
  }

  move() {
    if (!this.hasMoved) this.jump();
    this.hasMoved = true;
  }
}
