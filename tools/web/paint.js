// Draws the map: the ground, the grid, the zones, everyone in view, and last the chosen entity.

import { UNIT } from "./camera.js";
import { paintChosen } from "./paint_chosen.js";
import { GroundPainter } from "./paint_ground.js";
import { placeOf } from "./picture.js";
import { clamp, clearCanvas, figure, seriesColour, themeColour } from "./widgets.js";

/**
 * @typedef {import("./camera.js").Camera} Camera
 * @typedef {import("./picture.js").Picture} Picture
 * @typedef {CanvasRenderingContext2D} Context
 *
 * @typedef {object} Scene
 * @property {?Picture} picture
 * @property {?import("./ground.js").Ground} ground
 * @property {number} cut
 * @property {import("./answers.js").Zone[]} zones
 * @property {?import("./answers.js").Portrait} chosen
 */

const COLOURS = Object.fromEntries(
  ["idle", "combat", "homing", "dead", "player", "faint", "text", "ground"].map((name) => [name, themeColour(name)]));
// From the bottom up. A player's diamond is larger than a dot, so it still shows round the NPC that bites it.
const LAYERS = ["dead", "idle", "homing", "player", "combat"];
const TOOLS = { width: 360, height: 46 }; // the buttons in the top right corner
const ELSEWHERE_OPACITY = 0.25;
// A survey that comes less often than this knows less of the chosen entity than its own answer does.
const BRISK_MS = 500;

const groundPainter = new GroundPainter();

/** @type {(context: Context, camera: Camera) => void} */
function paintGrid(context, camera) {
  const power = 10 ** Math.floor(Math.log10(160 / camera.scale));
  const step = power * ([5, 2].find((factor) => factor * power * camera.scale <= 160) || 1);
  context.fillStyle = "#ffffff09";
  for (let x = Math.ceil(camera.worldX(0) / step) * step; camera.screenX(x) < camera.width; x += step)
    context.fillRect(Math.round(camera.screenX(x)), 0, 1, camera.height);
  for (let y = Math.floor(camera.worldY(0) / step) * step; camera.screenY(y) < camera.height; y -= step)
    context.fillRect(0, Math.round(camera.screenY(y)), camera.width, 1);
  const left = camera.width - 16 - step * camera.scale;
  context.fillStyle = COLOURS.faint;
  context.fillRect(left, camera.height - 12, step * camera.scale, 2);
  context.fillText(`${figure(step / UNIT)} units`, left, camera.height - 18);
}

/** @type {(context: Context, camera: Camera, zone: import("./answers.js").Zone, tinted: boolean) => void} */
function paintZone(context, camera, { zone, bounds }, tinted) {
  const left = clamp(camera.screenX(bounds.min_x * UNIT), -4, camera.width + 4);
  const right = clamp(camera.screenX(bounds.max_x * UNIT), -4, camera.width + 4);
  const top = clamp(camera.screenY(bounds.max_y * UNIT), -4, camera.height + 4);
  const bottom = clamp(camera.screenY(bounds.min_y * UNIT), -4, camera.height + 4);
  if (right - left < 2 || bottom - top < 2) return;
  context.fillStyle = `${seriesColour(zone)}07`;
  if (tinted) context.fillRect(left, top, right - left, bottom - top);
  context.strokeStyle = `${seriesColour(zone)}50`;
  context.strokeRect(left + 1, top + 1, right - left - 2, bottom - top - 2);
  context.fillStyle = seriesColour(zone);
  const y = left + 64 > camera.width - TOOLS.width ? Math.max(top + 20, TOOLS.height + 16) : top + 20;
  if (right - left > 64 && bottom > y + 8) context.fillText(`zone ${zone}`, left + 12, y);
}

/** @type {(context: Context, camera: Camera, picture: Picture, density: HTMLCanvasElement) => void} */
function paintDensity(context, camera, { area }, density) {
  context.imageSmoothingEnabled = false;
  context.drawImage(density, camera.screenX(area.min_x), camera.screenY(area.max_y),
    (area.max_x - area.min_x) * camera.scale, (area.max_y - area.min_y) * camera.scale);
}

/** @param {{player: boolean, look: string}} entity */
const layerOf = ({ player, look }) => (player && look !== "dead" ? "player" : look);

/**
 * Thousands of squares are far quicker to draw than circles, and at that size they look alike.
 * @type {(context: Context, entity: {player: boolean, look: string}, at: [number, number], radius: number) => void}
 */
function paintDot(context, entity, [x, y], radius) {
  context.fillStyle = COLOURS[layerOf(entity)];
  if (!entity.player && radius < 2.5) {
    context.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
    return;
  }
  const tip = radius * 1.7;
  context.beginPath();
  if (entity.player) [[0, -tip], [tip, 0], [0, tip], [-tip, 0]].forEach(([dx, dy]) => context.lineTo(x + dx, y + dy));
  else context.arc(x, y, radius, 0, 2 * Math.PI);
  context.closePath();
  context.fill();
  if (entity.player && entity.look === "combat" && radius >= 2.5) context.stroke();
}

/** @type {(camera: Camera, picture: ?Picture) => number} */
const dotRadius = (camera, picture) => clamp(camera.scale * 90, picture && picture.entities.size > 1500 ? 1.3 : 3, 7);

/** @type {(context: Context, camera: Camera, picture: Picture, elsewhere: boolean) => void} */
function paintEntities(context, camera, picture, elsewhere) {
  const progress = picture.progress();
  const radius = dotRadius(camera, picture);
  const entities = [...picture.entities.values()].filter((entity) => entity.elsewhere === elsewhere);
  context.globalAlpha = elsewhere ? ELSEWHERE_OPACITY : 1;
  context.strokeStyle = `${COLOURS.combat}b0`;
  context.lineWidth = 1.2;
  context.beginPath();
  for (const entity of entities) {
    if (!entity.target) continue;
    context.moveTo(...camera.screen(placeOf(entity, progress)));
    context.lineTo(...camera.screen(placeOf(entity.target, progress)));
  }
  context.stroke();
  context.strokeStyle = COLOURS.text;
  context.lineWidth = 1;
  for (const layer of LAYERS) {
    for (const entity of entities)
      if (layerOf(entity) === layer) paintDot(context, entity, camera.screen(placeOf(entity, progress)), radius);
  }
  context.globalAlpha = 1;
}

/** @type {(camera: Camera, scene: Scene) => void} */
export function paint(camera, { picture, ground, cut, zones, chosen }) {
  const context = clearCanvas(camera.canvas);
  context.lineWidth = 1;
  if (ground) groundPainter.paint(context, camera, ground, cut);
  paintGrid(context, camera);
  // A tint would pass for another island.
  for (const zone of zones) paintZone(context, camera, zone, !ground);
  if (picture && picture.density) paintDensity(context, camera, picture, picture.density);
  else if (picture) [true, false].forEach((elsewhere) => paintEntities(context, camera, picture, elsewhere));
  if (!chosen) return;
  const dot = picture && picture.answer.refresh_ms <= BRISK_MS && picture.entities.get(chosen.id);
  const at = picture && dot ? placeOf(dot, picture.progress()) : chosen;
  paintChosen(context, camera, chosen, at);
  if (dot && chosen.player) return;
  Object.assign(context, { strokeStyle: COLOURS.text, lineWidth: 1 });
  paintDot(context, { player: chosen.player, look: chosen.state }, camera.screen(at), dotRadius(camera, null));
}
