// One survey's answer, ready to be drawn: entities that glide from where they last were, or an image of their density.

import { clamp } from "./camera.js";

const STATES = ["idle", "combat", "homing", "dead"];
const STATE_MASK = 3;
const PLAYER = 4;
const GLIDE_MS_MAX = 600;
const CALM = [111, 174, 139];
const HOT = [255, 107, 87];

function densityImage({ columns, rows, cells }) {
  const image = new ImageData(columns, rows);
  const most = cells.reduce((max, cell) => Math.max(max, cell[1]), 1);
  for (const [index, count, inCombat] of cells) {
    const heat = inCombat ? 0.6 + (0.4 * inCombat) / count : 0;
    const opacity = Math.max(0.3 + (0.7 * Math.log(count)) / Math.log(most + 1), heat);
    const pixel = (rows - 1 - Math.floor(index / columns)) * columns + (index % columns);
    image.data.set([...CALM.map((calm, i) => calm + (HOT[i] - calm) * heat), 255 * opacity], 4 * pixel);
  }
  const canvas = Object.assign(document.createElement("canvas"), { width: columns, height: rows });
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

export class Picture {
  constructor(area, answer, previous) {
    Object.assign(this, { area, answer, entities: new Map(), born: performance.now(), glideMs: 0 });
    this.density = answer.cells ? densityImage(answer) : null;
    for (const [id, x, y, state, targetX, targetY] of answer.entities || []) {
      const old = previous && previous.entities.get(id);
      const look = STATES[state & STATE_MASK];
      const entity = { id, x, y, look, player: Boolean(state & PLAYER), fromX: x, fromY: y, targetX, targetY };
      if (old && old.look !== "dead" && (old.x !== x || old.y !== y)) {
        Object.assign(entity, { fromX: old.x, fromY: old.y });
        this.glideMs = Math.min(this.born - previous.born, GLIDE_MS_MAX);
      }
      this.entities.set(id, entity);
    }
    // A survey names a target only by its position; whoever stands there lends the line its glide.
    const standing = new Map([...this.entities.values()].map((entity) => [`${entity.x} ${entity.y}`, entity]));
    for (const entity of this.entities.values()) {
      const { targetX: x, targetY: y } = entity;
      if (x !== undefined) entity.target = standing.get(`${x} ${y}`) || { x, y, fromX: x, fromY: y };
    }
  }

  // Of the glide, from 0 to 1.
  progress() {
    return this.glideMs ? clamp((performance.now() - this.born) / this.glideMs, 0, 1) : 1;
  }

  // The box around everyone, as exactly as this picture knows it; null if there is nobody.
  extent() {
    const { area, answer } = this;
    const width = this.density ? (area.max_x - area.min_x + 1) / answer.columns : 0;
    const height = this.density ? (area.max_y - area.min_y + 1) / answer.rows : 0;
    const corners = !this.density ? [...this.entities.values()] : answer.cells.map(([index]) => ({
      x: area.min_x + (index % answer.columns) * width,
      y: area.min_y + Math.floor(index / answer.columns) * height,
    }));
    if (!corners.length) return null;
    const bound = (pick, axis) => corners.reduce((best, corner) => pick(best, corner[axis]), corners[0][axis]);
    return {
      min_x: bound(Math.min, "x"),
      min_y: bound(Math.min, "y"),
      max_x: bound(Math.max, "x") + width,
      max_y: bound(Math.max, "y") + height,
    };
  }
}
