// Which part of the world the map shows, and the gestures that change it. World positions are in hundredths, y upward.

const EDGE = 1e9;
const SCALE_MIN = 2e-7;
const SCALE_MAX = 1;
const DRAG_PIXELS = 4;
const KEY_PIXELS = 80;

export const WHOLE_WORLD = { min_x: -EDGE, min_y: -EDGE, max_x: EDGE, max_y: EDGE };
export const clamp = (value, min, max) => Math.min(Math.max(value, min), max);

export class Camera {
  constructor(canvas) {
    Object.assign(this, { canvas, x: 0, y: 0, scale: 0.02 }); // scale: pixels per hundredth
    this.measure();
  }

  measure() {
    this.width = Math.max(this.canvas.clientWidth, 1);
    this.height = Math.max(this.canvas.clientHeight, 1);
  }

  screenX(x) { return (x - this.x) * this.scale + this.width / 2; }
  screenY(y) { return (this.y - y) * this.scale + this.height / 2; }
  worldX(x) { return (x - this.width / 2) / this.scale + this.x; }
  worldY(y) { return this.y - (y - this.height / 2) / this.scale; }

  look(x, y, scale = this.scale) {
    this.x = clamp(x, -EDGE, EDGE);
    this.y = clamp(y, -EDGE, EDGE);
    this.scale = clamp(scale, SCALE_MIN, SCALE_MAX);
  }

  pan(right, down) {
    this.look(this.x + right / this.scale, this.y - down / this.scale);
  }

  // What is under the pixel (x, y) stays there.
  zoom(factor, x = this.width / 2, y = this.height / 2) {
    const scale = clamp(this.scale * factor, SCALE_MIN, SCALE_MAX);
    this.look(this.worldX(x) - (x - this.width / 2) / scale, this.worldY(y) + (y - this.height / 2) / scale, scale);
  }

  frame(box) {
    const side = (min, max) => Math.max(max - min, 4000) * 1.15;
    const scale = Math.min(this.width / side(box.min_x, box.max_x), this.height / side(box.min_y, box.max_y));
    this.look((box.min_x + box.max_x) / 2, (box.min_y + box.max_y) / 2, scale);
  }

  // The view, widened to a coarse grid: a small pan needs no new survey, and viewers of one place share theirs.
  area() {
    const step = 2 ** Math.floor(Math.log2(Math.max(this.width, this.height) / this.scale / 8));
    const low = (at) => clamp(Math.floor(at / step) * step, -EDGE, EDGE);
    const high = (at) => clamp(Math.ceil(at / step) * step - 1, -EDGE, EDGE);
    return {
      min_x: low(this.worldX(0)),
      min_y: low(this.worldY(this.height)),
      max_x: high(this.worldX(this.width)),
      max_y: high(this.worldY(0)),
    };
  }

  listen(onMove, onClick) {
    const { canvas } = this;
    let press = null;
    canvas.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      press = { x: event.offsetX, y: event.offsetY, dragged: false };
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", ({ offsetX: x, offsetY: y }) => {
      if (!press || (!press.dragged && Math.hypot(x - press.x, y - press.y) < DRAG_PIXELS)) return;
      this.pan(press.x - x, press.y - y);
      press = { x, y, dragged: true };
      onMove();
    });
    canvas.addEventListener("pointerup", () => {
      if (press && !press.dragged) onClick(press.x, press.y);
      press = null;
    });
    canvas.addEventListener("pointercancel", () => (press = null));
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), event.offsetX, event.offsetY);
      onMove();
    }, { passive: false });
    canvas.addEventListener("keydown", ({ key }) => {
      const pan = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[key];
      const zoom = { "+": 1.5, "=": 1.5, "-": 1 / 1.5 }[key];
      if (pan) this.pan(pan[0] * KEY_PIXELS, pan[1] * KEY_PIXELS);
      if (zoom) this.zoom(zoom);
      if (pan || zoom) onMove();
    });
  }
}
