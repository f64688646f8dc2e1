// Turns the mouse, fingers and keys on the map into what they mean. All places are pixels of the canvas.

const DRAG_PIXELS = { mouse: 4, finger: 10 };
const REACH_PIXELS = { mouse: 14, finger: 24 };
const KEY_PIXELS = 80;
export const ZOOM_STEP = 1.5;

/**
 * @typedef {object} Controls
 * @property {(right: number, down: number) => void} pan
 * @property {(factor: number, x?: number, y?: number) => void} zoom
 * @property {(factor: number, x: number, y: number, right: number, down: number) => void} pinch
 * @property {(x: number, y: number, reach: number) => void} pick The entity nearest that place, within `reach`.
 * @property {(step: number) => void} pickNext
 */

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Controls} controls
 */
function listenToPointers(canvas, controls) {
  /** @type {Map<number, {x: number, y: number}>} */
  const pressed = new Map();
  let isClick = false;
  /** @param {PointerEvent} event */
  const kindOf = (event) => (event.pointerType === "touch" ? "finger" : "mouse");

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || pressed.size === 2) return;
    isClick = pressed.size === 0;
    pressed.set(event.pointerId, { x: event.offsetX, y: event.offsetY });
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", (event) => {
    const { offsetX: x, offsetY: y } = event;
    const was = pressed.get(event.pointerId);
    if (!was || (isClick && Math.hypot(x - was.x, y - was.y) < DRAG_PIXELS[kindOf(event)])) return;
    const other = [...pressed.values()].find((place) => place !== was);
    isClick = false;
    pressed.set(event.pointerId, { x, y });
    if (!other) return controls.pan(was.x - x, was.y - y);
    const factor = Math.max(Math.hypot(x - other.x, y - other.y), 1) / Math.max(Math.hypot(was.x - other.x, was.y - other.y), 1);
    controls.pinch(factor, (was.x + other.x) / 2, (was.y + other.y) / 2, (was.x - x) / 2, (was.y - y) / 2);
  });
  canvas.addEventListener("pointerup", (event) => {
    if (pressed.delete(event.pointerId) && isClick) controls.pick(event.offsetX, event.offsetY, REACH_PIXELS[kindOf(event)]);
  });
  canvas.addEventListener("pointercancel", (event) => pressed.delete(event.pointerId));
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Controls} controls
 */
function listenToKeys(canvas, controls) {
  const actions = new Map(Object.entries({
    ArrowLeft: () => controls.pan(-KEY_PIXELS, 0),
    ArrowRight: () => controls.pan(KEY_PIXELS, 0),
    ArrowUp: () => controls.pan(0, -KEY_PIXELS),
    ArrowDown: () => controls.pan(0, KEY_PIXELS),
    "+": () => controls.zoom(ZOOM_STEP),
    "=": () => controls.zoom(ZOOM_STEP),
    "-": () => controls.zoom(1 / ZOOM_STEP),
    Enter: () => controls.pick(canvas.clientWidth / 2, canvas.clientHeight / 2, Infinity),
    n: () => controls.pickNext(1),
    p: () => controls.pickNext(-1),
  }));
  canvas.addEventListener("keydown", (event) => {
    const action = actions.get(event.key) || actions.get(event.key.toLowerCase());
    // Alt with an arrow is the browser's Back, and Ctrl with a sign is its zoom.
    if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action();
  });
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Controls} controls
 */
export function listen(canvas, controls) {
  listenToPointers(canvas, controls);
  listenToKeys(canvas, controls);
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    controls.zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), event.offsetX, event.offsetY);
  }, { passive: false });
}
