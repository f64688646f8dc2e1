// Part of an instance's map, and its floors. A "cut" is a height: only polygons whose middle is below it are shown.

import { boxAround } from "./camera.js";
import { clamp } from "./widgets.js";

/**
 * @typedef {import("./answers.js").Box} Box
 * @typedef {import("./answers.js").Point & {z: number}} Place
 * @typedef {{island: number, corners: (Place & {wall: boolean})[], middle: Place, slopeX: number, slopeY: number}} Polygon
 */

const GRID_SIDE = 128;
// In hundredths. Ground that is less than this above other ground, or above someone's feet, is the same storey.
const STOREY = 100;
// Of the way from a corner to its polygon's middle: where to look for another floor.
const INSET = 0.1;

/**
 * @param {number[]} numbers As in a Plot.
 * @returns {Polygon}
 */
function readPolygon(numbers) {
  /** @type {Polygon["corners"]} */
  const corners = [];
  for (let i = 1; i < numbers.length; i += 4)
    corners.push({ x: numbers[i], y: numbers[i + 1], z: numbers[i + 2], wall: Boolean(numbers[i + 3]) });
  /** @param {"x" | "y" | "z"} axis */
  const mean = (axis) => corners.reduce((sum, corner) => sum + corner[axis], 0) / corners.length;
  const middle = { x: mean("x"), y: mean("y"), z: mean("z") };
  const normal = { x: 0, y: 0, z: 0 }; // by Newell's method, since the corners need not lie in one plane
  corners.forEach((a, index) => {
    const b = corners[(index + 1) % corners.length];
    normal.x += (a.y - b.y) * (a.z + b.z - 2 * middle.z);
    normal.y += (a.z - b.z) * (a.x + b.x - 2 * middle.x);
    normal.z += (a.x - b.x) * (a.y + b.y - 2 * middle.y);
  });
  return { island: numbers[0], corners, middle, slopeX: -normal.x / normal.z, slopeY: -normal.y / normal.z };
}

/** @type {(polygon: Polygon, place: Place) => number} */
const heightAt = ({ middle, slopeX, slopeY }, { x, y }) => middle.z + slopeX * (x - middle.x) + slopeY * (y - middle.y);

/** @type {(polygon: Polygon, place: Place) => boolean} */
const covers = ({ corners }, { x, y }) => corners.every((a, index) => {
  const b = corners[(index + 1) % corners.length];
  return (b.x - a.x) * (y - a.y) >= (b.y - a.y) * (x - a.x);
});

export class Ground {
  /**
   * @param {Box} area What was asked for.
   * @param {import("./answers.js").Plot} plot
   */
  constructor(area, plot) {
    this.area = area;
    this.plot = plot;
    this.polygons = plot.polygons.map(readPolygon);
    this.box = this.polygons.length ? boxAround(this.polygons.flatMap(({ corners }) => corners)) : plot.bounds;
    /** @type {Map<number, Polygon[]>} */
    this.grid = new Map();
    if (!plot.flat) this.polygons.forEach((polygon) => this.file(polygon));
    /** Rising. With these and Infinity, every polygon can be seen. */
    this.cuts = plot.flat ? [] : this.findCuts();
  }

  /** @type {(x: number, y: number) => [number, number]} */
  cellOf(x, y) {
    const { box } = this;
    /** @type {(at: number, min: number, max: number) => number} */
    const index = (at, min, max) => clamp(Math.floor((GRID_SIDE * (at - min)) / (max - min + 1)), 0, GRID_SIDE - 1);
    return [index(x, box.min_x, box.max_x), index(y, box.min_y, box.max_y)];
  }

  /** @param {Polygon} polygon */
  file(polygon) {
    const box = boxAround(polygon.corners);
    const [left, bottom] = this.cellOf(box.min_x, box.min_y);
    const [right, top] = this.cellOf(box.max_x, box.max_y);
    for (let row = bottom; row <= top; row++) {
      for (let cell = row * GRID_SIDE + left; cell <= row * GRID_SIDE + right; cell++) {
        const others = this.grid.get(cell);
        if (others) others.push(polygon);
        else this.grid.set(cell, [polygon]);
      }
    }
  }

  /**
   * Those over and under a place.
   * @param {Place} place
   */
  stackAt(place) {
    const [column, row] = this.cellOf(place.x, place.y);
    return (this.grid.get(row * GRID_SIDE + column) || []).filter((polygon) => covers(polygon, place));
  }

  /**
   * For each polygon that is found over or under this one, the heights between which a cut parts the two.
   * @param {Polygon} polygon
   */
  gapsOf(polygon) {
    const { corners, middle } = polygon;
    const probes = corners.map(({ x, y }) => ({ x: x + (middle.x - x) * INSET, y: y + (middle.y - y) * INSET, z: 0 }));
    const others = [middle, ...probes].flatMap((probe) =>
      this.stackAt(probe).filter((other) => Math.abs(heightAt(other, probe) - heightAt(polygon, probe)) >= STOREY));
    return [...new Set(others)].map(({ middle: { z } }) => ({ low: Math.min(z, middle.z), high: Math.max(z, middle.z) }));
  }

  // The fewest heights such that every gap has one.
  findCuts() {
    const gaps = this.polygons.flatMap((polygon) => this.gapsOf(polygon)).filter(({ low, high }) => high - low > 2);
    /** @type {{low: number, high: number}[]} */
    const shared = [];
    for (const gap of gaps.sort((a, b) => a.high - b.high)) {
      const last = shared[shared.length - 1];
      if (last && last.high - gap.low > 2) last.low = Math.max(last.low, gap.low);
      else shared.push(gap);
    }
    return shared.map(({ low, high }) => Math.round((low + high) / 2));
  }

  /**
   * Whether someone there stands on ground that this cut shows, with none shown overhead.
   * @param {Place} place
   * @param {number} cut
   */
  shows(place, cut) {
    const stack = this.stackAt(place);
    const own = stack.find((polygon) => Math.abs(heightAt(polygon, place) - place.z) < STOREY);
    return (own ? own.middle.z : place.z) < cut &&
      !stack.some((polygon) => polygon.middle.z < cut && heightAt(polygon, place) >= place.z + STOREY);
  }

  /**
   * A cut that shows that place: the present one if it does, or else the highest.
   * @param {Place} place
   * @param {number} present
   */
  cutFor(place, present) {
    const cut = [present, Infinity, ...[...this.cuts].reverse()].find((each) => this.shows(place, each));
    return cut === undefined ? present : cut;
  }
}
