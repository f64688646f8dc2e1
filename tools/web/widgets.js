// What the panels are made of. Text reaches the page only through textContent and the canvas, never as markup.

const SERIES = ["#4cc2ff", "#ffa94d", "#b197fc", "#63e6be", "#f783ac", "#d8e05a", "#91a7ff", "#e6b8a2"];

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
export const canvasById = (id) => /** @type {HTMLCanvasElement} */ (byId(id));
/** @param {string} id */
export const fieldById = (id) => /** @type {HTMLInputElement} */ (byId(id));
/** @param {number} index */
export const seriesColour = (index) => SERIES[index % SERIES.length];
/** @param {number} number */
export const figure = (number) => number.toLocaleString("en", { maximumFractionDigits: 2 });
/** @param {string} name */
export const themeColour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
/** @type {(value: number, min: number, max: number) => number} */
export const clamp = (value, min, max) => Math.min(Math.max(value, min), max);

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds < 120) return `${Math.floor(seconds)} s`;
  return seconds < 7200 ? `${Math.floor(seconds / 60)} min` : `${figure(Math.floor(seconds / 3600))} h`;
}

/**
 * Leaves text that has not changed alone, so that it can be selected and is not read out again.
 * @param {Element} node
 * @param {string} text
 */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/**
 * @param {string} tag
 * @param {string} className
 * @param {HTMLElement[]} children
 */
export function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/**
 * Clears a canvas, and returns its context, which then measures in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 * @param {HTMLCanvasElement} model Gives the size.
 */
export function clearCanvas(canvas, model = canvas) {
  const width = Math.max(Math.round(model.clientWidth * devicePixelRatio), 1);
  const height = Math.max(Math.round(model.clientHeight * devicePixelRatio), 1);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, model.clientWidth, model.clientHeight);
  context.font = "11px system-ui, sans-serif";
  return context;
}

/**
 * Gives `parent` one child for each row. A key keeps its element, so that a refresh takes no focus and spoils no click.
 * @template {{key: string}} Row
 * @param {HTMLElement} parent
 * @param {Row[]} rows
 * @param {(row: Row) => HTMLElement} make
 * @param {(node: HTMLElement, row: Row) => void} fill
 */
export function showRows(parent, rows, make, fill) {
  const focused = document.activeElement;
  const children = /** @type {HTMLElement[]} */ ([...parent.children]);
  const unused = new Map(children.map((child) => [child.dataset.key, child]));
  const nodes = rows.map((row) => {
    const node = unused.get(row.key) || make(row);
    unused.delete(row.key);
    node.dataset.key = row.key;
    fill(node, row);
    return node;
  });
  unused.forEach((node) => node.remove());
  let next = parent.firstElementChild;
  for (const node of nodes) {
    if (node === next) next = node.nextElementSibling;
    else parent.insertBefore(node, next);
  }
  if (focused instanceof HTMLElement && focused !== document.activeElement && parent.contains(focused))
    focused.focus({ preventScroll: true });
}

/**
 * @typedef {object} Bar
 * @property {string} key
 * @property {string} label
 * @property {string} value
 * @property {string} colour
 * @property {number} share From 0 to 1.
 * @property {number} [mark] Likewise.
 * @property {string} [link] The fragment that it leads to.
 * @property {boolean} [current]
 */

/**
 * @param {HTMLElement} parent
 * @param {Bar[]} bars
 */
export function showBars(parent, bars) {
  /** @param {Bar} bar */
  const make = ({ link }) =>
    element(link ? "a" : "div", "bar", ...["fill", "mark", "label", "value"].map((name) => element("span", name)));
  showRows(parent, bars, make, (node, bar) => {
    const [fill, mark, label, value] = /** @type {HTMLElement[]} */ ([...node.children]);
    if (bar.link) node.setAttribute("href", bar.link);
    node.setAttribute("aria-current", String(Boolean(bar.current)));
    fill.style.width = `${100 * Math.min(bar.share, 1)}%`;
    fill.style.color = bar.colour;
    mark.hidden = !bar.mark;
    mark.style.left = `${100 * (bar.mark || 0)}%`;
    setText(label, bar.label);
    setText(value, bar.value);
  });
}
