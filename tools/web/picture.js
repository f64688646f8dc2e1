// One survey's answer, ready to be drawn: entities that glide from where they last were, or an image of their density.

import { boxAround } from "./camera.js";
import { clamp } from "./widgets.js";

/**
 * @typedef {import("./answers.js").Box} Box
 * @typedef {import("./answers.js").Point} Point
 * @typedef {import("./answers.js").Survey} Survey
 * @typedef {Point & {from: Point}} Mover
 * @typedef {Mover & {id: string, z: number, look: string, player: boolean, target: ?Mover, elsewhere: boolean}} Dot
 *   `elsewhere` means on a floor that is not shown.
 */

const STATES = ["idle", "combat", "homing", "dead"];
const STATE_MASK = 3;
const PLAYER = 4;
const GLIDE_MS_MAX = 600;
const CALM = [111, 174, 139];
const HOT = [255, 107, 87];

/** @param {Survey} survey */
function densityImage({ columns, rows, cells = [] }) {
  const image = new ImageData(columns, rows);
  const most = cells.reduce((max, cell) => Math.max(max, cell[1]), 1);
  for (const [index, count, inCombat] of cells) {
    const heat = inCombat ? 0.6 + (0.4 * inCombat) / count : 0;
    const opacity = Math.max(0.3 + (0.7 * Math.log(count)) / Math.log(most + 1), heat);
    const pixel = (rows - 1 - Math.floor(index / columns)) * columns + (index % columns);
    image.data.set([...CALM.map((calm, i) => calm + (HOT[i] - calm) * heat), 255 * opacity], 4 * pixel);
  }
  const canvas = Object.assign(document.createElement("canvas"), { width: columns, height: rows });
  /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d")).putImageData(image, 0, 0);
  return canvas;
}

/** @type {(mover: Mover, progress: number) => Point} */
export const placeOf = ({ from, x, y }, progress) =>
  ({ x: from.x + (x - from.x) * progress, y: from.y + (y - from.y) * progress });

export class Picture {
  /**
   * @param {Box} area
   * @param {Survey} answer
   * @param {?Picture} previous
   */
  constructor(area, answer, previous) {
    this.area = area;
    this.answer = answer;
    this.born = performance.now();
    this.glideMs = 0;
    this.density = answer.cells ? densityImage(answer) : null;
    /** @type {Map<string, Dot>} */
    this.entities = new Map();
    (answer.entities || []).forEach(([id, x, y, state, targetX, targetY = 0], index) => {
      const old = previous && previous.entities.get(id);
      const glides = previous && old && old.look !== "dead" && (old.x !== x || old.y !== y);
      const aim = targetX === undefined ? null : { x: targetX, y: targetY };
      if (glides) this.glideMs = Math.min(this.born - previous.born, GLIDE_MS_MAX);
      this.entities.set(id, {
        id, x, y,
        z: (answer.heights || [])[index] || 0,
        from: glides ? { x: old.x, y: old.y } : { x, y },
        look: STATES[state & STATE_MASK],
        player: Boolean(state & PLAYER),
        target: aim && { ...aim, from: aim },
        elsewhere: false,
      });
    });
    // A survey names a target only by its position; whoever stands there lends the line its glide.
    const standing = new Map([...this.entities.values()].map((entity) => [`${entity.x} ${entity.y}`, entity]));
    for (const entity of this.entities.values()) {
      if (entity.target) entity.target = standing.get(`${entity.target.x} ${entity.target.y}`) || entity.target;
    }
  }

  // Of the glide, from 0 to 1.
  progress() {
    return this.glideMs ? clamp((performance.now() - this.born) / this.glideMs, 0, 1) : 1;
  }

  /**
   * The box around everyone, as exactly as this picture knows it. There must be somebody.
   * @returns {Box}
   */
  extent() {
    const { area, answer: { cells, columns, rows } } = this;
    if (!cells) return boxAround([...this.entities.values()]);
    const width = (area.max_x - area.min_x + 1) / columns;
    const height = (area.max_y - area.min_y + 1) / rows;
    const box = boxAround(cells.map(([index]) => ({
      x: area.min_x + (index % columns) * width,
      y: area.min_y + Math.floor(index / columns) * height,
    })));
    return { ...box, max_x: box.max_x + width, max_y: box.max_y + height };
  }

  /**
   * Of two that are about as near, one on the floor that is shown wins.
   * @param {Point} point
   * @param {number} reach
   */
  nearest(point, reach) {
    const progress = this.progress();
    let best = { id: /** @type {?string} */ (null), distance: Infinity };
    for (const entity of this.entities.values()) {
      const { x, y } = placeOf(entity, progress);
      const away = Math.hypot(x - point.x, y - point.y);
      const distance = entity.elsewhere ? 2 * away + 1 : away;
      if (away < reach && distance < best.distance) best = { id: entity.id, distance };
    }
    return best.id;
  }
}
