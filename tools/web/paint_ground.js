// Draws the ground: walls, water, and each island in a tint of its own.

import { clearCanvas, themeColour } from "./widgets.js";

/**
 * @typedef {import("./camera.js").Camera} Camera
 * @typedef {import("./ground.js").Ground} Ground
 * @typedef {{fills: Map<string, Path2D>, edges: Path2D}} Layer
 */

const ISLANDS = ["#1b2a26", "#33301c", "#30213a", "#3a2320", "#1a3536", "#2a3a1a", "#3a2030", "#2a2a44"];
// A cut also takes hills that cover nothing, and they should not look like holes.
const CUT_AWAY_OPACITY = 0.35;
const [WALL, WATER, EDGE] = ["wall", "water", "edge"].map(themeColour);

/**
 * What the cut takes away, and then one layer for each floor from the lowest up. Paths hold floats, so they count from
 * the ground's own corner.
 * @param {Ground} ground
 * @param {number} cut
 */
function layersOf({ polygons, cuts, box }, cut) {
  /** @type {Layer[]} */
  const layers = Array.from({ length: cuts.length + 2 }, () => ({ fills: new Map(), edges: new Path2D() }));
  for (const { island, corners, middle } of polygons) {
    const { fills, edges } = layers[middle.z < cut ? 1 + cuts.filter((each) => each <= middle.z).length : 0];
    const colour = island ? ISLANDS[(island - 1) % ISLANDS.length] : WATER;
    const fill = fills.get(colour) || new Path2D();
    fills.set(colour, fill);
    corners.forEach(({ x, y, wall }, index) => {
      const next = corners[(index + 1) % corners.length];
      fill[index ? "lineTo" : "moveTo"](x - box.min_x, y - box.min_y);
      if (!wall || !island) return;
      edges.moveTo(x - box.min_x, y - box.min_y);
      edges.lineTo(next.x - box.min_x, next.y - box.min_y);
    });
  }
  return layers;
}

/**
 * On a flat map, whatever no polygon covers is wall. That is known only where polygons were asked for.
 * @param {CanvasRenderingContext2D} context
 * @param {Ground} ground
 */
function paintBackdrop(context, { plot: { bounds, flat, too_many: tooMany }, area, box }) {
  /** @param {import("./answers.js").Box} each */
  const outline = (each) => {
    context.beginPath();
    context.rect(each.min_x - box.min_x, each.min_y - box.min_y, each.max_x - each.min_x, each.max_y - each.min_y);
  };
  if (tooMany) {
    outline(bounds);
    context.stroke();
  } else if (flat) {
    context.fillStyle = WALL;
    outline(area);
    context.clip();
    outline(bounds);
    context.fill();
  }
}

// Entities move in every frame and the ground does not, so its image is kept until the view changes.
export class GroundPainter {
  constructor() {
    this.image = document.createElement("canvas");
    /** @type {?{ground: Ground, cut: number, layers: Layer[]}} */
    this.shapes = null;
    this.view = "";
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Camera} camera
   * @param {Ground} ground
   * @param {number} cut
   */
  paint(context, camera, ground, cut) {
    const view = [camera.x, camera.y, camera.scale, camera.width, camera.height, devicePixelRatio].join();
    if (!this.shapes || this.shapes.ground !== ground || this.shapes.cut !== cut) {
      this.shapes = { ground, cut, layers: layersOf(ground, cut) };
      this.view = "";
    }
    if (view !== this.view) this.render(camera, ground, this.shapes.layers);
    this.view = view;
    context.drawImage(this.image, 0, 0, camera.width, camera.height);
  }

  /** @type {(camera: Camera, ground: Ground, layers: Layer[]) => void} */
  render(camera, ground, layers) {
    const context = clearCanvas(this.image, camera.canvas);
    context.save();
    context.translate(camera.screenX(ground.box.min_x), camera.screenY(ground.box.min_y));
    context.scale(camera.scale, -camera.scale);
    context.strokeStyle = EDGE;
    context.lineWidth = 1 / camera.scale;
    paintBackdrop(context, ground);
    for (const [index, { fills, edges }] of layers.entries()) {
      context.globalAlpha = index ? 1 : CUT_AWAY_OPACITY;
      for (const [colour, fill] of fills) {
        context.fillStyle = colour;
        context.fill(fill);
      }
      context.stroke(edges);
    }
    context.restore();
  }
}
