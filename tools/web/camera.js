// Which part of the world the map shows. World positions are in hundredths, y upward.

import { clamp } from "./widgets.js";

/** @typedef {import("./answers.js").Box} Box */

const EDGE = 1e9;
const SCALE_MIN = 2e-7;
const SCALE_MAX = 1;
const GLIDE_MS = 350;

export const UNIT = 100;
export const WHOLE_WORLD = { min_x: -EDGE, min_y: -EDGE, max_x: EDGE, max_y: EDGE };

/** @type {(outer: Box, inner: Box) => boolean} */
export const holds = (outer, inner) =>
  outer.min_x <= inner.min_x && outer.min_y <= inner.min_y && outer.max_x >= inner.max_x && outer.max_y >= inner.max_y;

/**
 * @param {import("./answers.js").Point[]} points At least one.
 * @returns {Box}
 */
export function boxAround(points) {
  const box = { min_x: Infinity, min_y: Infinity, max_x: -Infinity, max_y: -Infinity };
  for (const { x, y } of points) {
    box.min_x = Math.min(box.min_x, x);
    box.min_y = Math.min(box.min_y, y);
    box.max_x = Math.max(box.max_x, x);
    box.max_y = Math.max(box.max_y, y);
  }
  return box;
}

export class Camera {
  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    this.x = this.y = 0;
    this.scale = 0.02; // pixels per hundredth
    this.width = this.height = 1;
    /** @type {?{fromX: number, fromY: number, x: number, y: number, start: number}} */
    this.glide = null;
    this.measure();
  }

  measure() {
    this.width = Math.max(this.canvas.clientWidth, 1);
    this.height = Math.max(this.canvas.clientHeight, 1);
  }

  /** @param {number} x */
  screenX(x) { return (x - this.x) * this.scale + this.width / 2; }
  /** @param {number} y */
  screenY(y) { return (this.y - y) * this.scale + this.height / 2; }
  /** @param {number} x */
  worldX(x) { return (x - this.width / 2) / this.scale + this.x; }
  /** @param {number} y */
  worldY(y) { return this.y - (y - this.height / 2) / this.scale; }

  /**
   * @param {import("./answers.js").Point} point
   * @returns {[number, number]}
   */
  screen({ x, y }) { return [this.screenX(x), this.screenY(y)]; }

  /**
   * How far out a point is: 0 in the middle of the view, and 1 on its edge.
   * @param {import("./answers.js").Point} point
   */
  outness({ x, y }) {
    return 2 * this.scale * Math.max(Math.abs(x - this.x) / this.width, Math.abs(y - this.y) / this.height);
  }

  /** @type {(x: number, y: number, scale?: number) => void} */
  look(x, y, scale = this.scale) {
    this.x = clamp(x, -EDGE, EDGE);
    this.y = clamp(y, -EDGE, EDGE);
    this.scale = clamp(scale, SCALE_MIN, SCALE_MAX);
    this.glide = null;
  }

  /** @param {import("./answers.js").Point} point */
  glideTo({ x, y }) {
    this.glide = { fromX: this.x, fromY: this.y, x, y, start: performance.now() };
  }

  // Call it for each frame. Returns whether a glide has moved the view.
  advance() {
    const { glide } = this;
    if (!glide) return false;
    const done = Math.min((performance.now() - glide.start) / GLIDE_MS, 1);
    this.look(glide.fromX + (glide.x - glide.fromX) * done, glide.fromY + (glide.y - glide.fromY) * done);
    if (done < 1) this.glide = glide;
    return true;
  }

  /** @type {(right: number, down: number) => void} */
  pan(right, down) {
    this.look(this.x + right / this.scale, this.y - down / this.scale);
  }

  /**
   * What is under the pixel (x, y) stays there.
   * @param {number} factor
   */
  zoom(factor, x = this.width / 2, y = this.height / 2) {
    const scale = clamp(this.scale * factor, SCALE_MIN, SCALE_MAX);
    this.look(this.worldX(x) - (x - this.width / 2) / scale, this.worldY(y) + (y - this.height / 2) / scale, scale);
  }

  /** @param {Box} box */
  frame(box) {
    /** @type {(min: number, max: number) => number} */
    const side = (min, max) => Math.max(max - min, 4000) * 1.15;
    const scale = Math.min(this.width / side(box.min_x, box.max_x), this.height / side(box.min_y, box.max_y));
    this.look((box.min_x + box.max_x) / 2, (box.min_y + box.max_y) / 2, scale);
  }

  /**
   * The view, widened to a coarse grid: a small pan needs no new survey, and viewers of one place share theirs.
   * @returns {Box}
   */
  area() {
    const step = 2 ** Math.floor(Math.log2(Math.max(this.width, this.height) / this.scale / 8));
    /** @param {number} at */
    const low = (at) => clamp(Math.floor(Math.floor(at / step) * step), -EDGE, EDGE);
    /** @param {number} at */
    const high = (at) => clamp(Math.ceil(Math.ceil(at / step) * step) - 1, -EDGE, EDGE);
    return {
      min_x: low(this.worldX(0)),
      min_y: low(this.worldY(this.height)),
      max_x: high(this.worldX(this.width)),
      max_y: high(this.worldY(0)),
    };
  }
}
