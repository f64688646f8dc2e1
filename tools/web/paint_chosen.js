// Draws what the chosen entity is up to: its circles, route and path, whom it cannot see or reach, and its cast.

import { troublesOf } from "./troubles.js";
import { clamp, figure, themeColour } from "./widgets.js";

/**
 * @typedef {import("./answers.js").Point} Point
 * @typedef {import("./answers.js").Portrait} Portrait
 * @typedef {{colour: string, width: number, dashes: number[]}} Pen
 */

/** @type {(colour: string, width: number, ...dashes: number[]) => Pen} */
const pen = (colour, width, ...dashes) => ({ colour: themeColour(colour), width, dashes });

const PENS = {
  ring: pen("text", 1.5),
  leash: pen("faint", 1.5, 4, 5),
  aggro: pen("aggro", 2),
  wander: pen("wander", 2, 2, 4),
  route: pen("route", 2, 8, 5),
  path: pen("path", 2.5),
  noPath: pen("no-path", 2.5, 7, 5),
  unseen: pen("unseen", 2.5, 2, 4),
  cast: pen("cast", 4),
};
const HALO = themeColour("ground");
const LINE_PIXELS = 14;
const LABELS_MAX = 6;
// A plan holds no more of a route, so one of this length may go on.
const ROUTE_POINTS_MAX = 4096;
// Dashing a line takes time by its length, on the screen or off it.
const DASHED_PIXELS_MAX = 20000;

/** @param {number[]} numbers x, y and z of each. */
const pointsOf = (numbers) => numbers.flatMap((x, index) => (index % 3 ? [] : [{ x, y: numbers[index + 1] }]));

class Sketch {
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {import("./camera.js").Camera} camera
   */
  constructor(context, camera) {
    this.context = context;
    this.camera = camera;
  }

  /** @type {(pen: Pen, pixels: number) => void} */
  stroke({ colour, width, dashes }, pixels) {
    Object.assign(this.context, { strokeStyle: colour, lineWidth: width });
    this.context.setLineDash(pixels < DASHED_PIXELS_MAX ? dashes : []);
    this.context.stroke();
    this.context.setLineDash([]);
  }

  /** @type {(points: Point[], pen: Pen) => void} */
  line(points, linePen) {
    let length = 0;
    this.context.beginPath();
    points.forEach((point, index) => {
      this.context.lineTo(...this.camera.screen(point));
      if (index) length += Math.hypot(point.x - points[index - 1].x, point.y - points[index - 1].y);
    });
    this.stroke(linePen, length * this.camera.scale);
  }

  /** @type {(centre: Point, pixels: number, pen: Pen) => void} */
  ring(centre, pixels, ringPen) {
    this.context.beginPath();
    this.context.arc(...this.camera.screen(centre), pixels, 0, 2 * Math.PI);
    this.stroke(ringPen, 2 * Math.PI * pixels);
  }

  /**
   * Centred on x, unless it would then be cut off. What is wider than the map is squeezed.
   * @type {(text: string, x: number, y: number, colour: string) => void}
   */
  label(text, x, y, colour) {
    const { context, camera } = this;
    const room = camera.width - 4;
    const width = Math.min(context.measureText(text).width, room);
    if (x < 0 || x > camera.width) return;
    const left = clamp(x - width / 2, 2, camera.width - width - 2);
    Object.assign(context, { strokeStyle: HALO, fillStyle: colour, lineWidth: 3, lineJoin: "round" });
    context.strokeText(text, left, y, room);
    context.fillText(text, left, y, room);
  }

  /** @type {(name: "leash" | "aggro" | "wander", centre: Point, radius: number, angle: number) => void} */
  circle(name, centre, radius, angle) {
    const pixels = radius * this.camera.scale;
    const [x, y] = this.camera.screen(centre);
    if (pixels < 2) return;
    this.ring(centre, pixels, PENS[name]);
    if (pixels > 24) this.label(name, x + pixels * Math.cos(angle), y + pixels * Math.sin(angle) + 4, PENS[name].colour);
  }

  /** @type {(from: Point, to: Point, pen: Pen, text: string) => void} */
  pointAt(from, to, linePen, text) {
    const [x, y] = this.camera.screen(to);
    this.line([from, to], linePen);
    this.ring(to, 10, { ...linePen, width: 2, dashes: [] });
    this.label(text, x, y + 24, linePen.colour);
  }
}

/** @type {(sketch: Sketch, entity: Portrait, at: Point) => void} */
function paintPlan(sketch, entity, at) {
  const { plan } = entity;
  const home = { x: entity.home_x, y: entity.home_y };
  sketch.circle("leash", home, entity.leash_radius, Math.PI / 2);
  sketch.circle("wander", home, entity.wander_radius, (3 * Math.PI) / 4);
  if (!plan) return;
  sketch.circle("aggro", at, plan.aggro_radius, Math.PI / 4);
  const route = pointsOf(plan.route);
  if (route.length) {
    const [x, y] = sketch.camera.screen(route[0]);
    const isWhole = route.length < ROUTE_POINTS_MAX;
    sketch.line(route.length > 2 && isWhole ? [...route, route[0]] : route, PENS.route);
    route.forEach((point) => sketch.ring(point, 3, { ...PENS.route, dashes: [] }));
    sketch.label(isWhole ? "route" : `route, first ${figure(route.length)} points`, x, y - 14, PENS.route.colour);
  }
  const turns = pointsOf(plan.path).slice(1);
  if (plan.no_path) sketch.pointAt(at, turns[0], PENS.noPath, "no path");
  else sketch.line([at, ...turns], PENS.path);
}

/** @type {(sketch: Sketch, entity: Portrait, at: Point) => void} */
function paintEnemies(sketch, { barred, cast }, at) {
  barred.forEach((other, index) => {
    const text = [other.no_path && "no path", other.out_of_sight && "out of sight"].filter(Boolean).join(", ");
    sketch.pointAt(at, other, other.no_path ? PENS.noPath : PENS.unseen, index < LABELS_MAX ? text : "");
  });
  if (!cast) return;
  sketch.ring(at, 15, PENS.cast);
  if (cast.at) sketch.pointAt(at, cast.at, PENS.cast, "");
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {import("./camera.js").Camera} camera
 * @param {Portrait} entity
 * @param {Point} at Where its dot is.
 */
export function paintChosen(context, camera, entity, at) {
  const sketch = new Sketch(context, camera);
  const [x, y] = camera.screen(at);
  paintPlan(sketch, entity, at);
  paintEnemies(sketch, entity, at);
  sketch.ring(at, 11, PENS.ring);
  const lines = [`${entity.template} ${entity.id}`, ...troublesOf(entity)];
  lines.forEach((text, index) =>
    sketch.label(text, x, y - 6 - LINE_PIXELS * (lines.length - index), themeColour(index ? "warning" : "text")));
}
