// Draws the map. A scene is {picture, zones, selected}; the first and the last may be null.

import { clamp } from "./camera.js";
import { clearCanvas, figure, seriesColour, themeColour } from "./widgets.js";

const UNIT = 100;
const TURN = 2 * Math.PI;
const COLOURS = Object.fromEntries(
  ["idle", "combat", "homing", "dead", "player", "faint", "text"].map((name) => [name, themeColour(name)]));

export function screenPlace(camera, entity, progress) {
  return [
    camera.screenX(entity.fromX + (entity.x - entity.fromX) * progress),
    camera.screenY(entity.fromY + (entity.y - entity.fromY) * progress),
  ];
}

function paintGrid(context, camera) {
  const power = 10 ** Math.floor(Math.log10(160 / camera.scale));
  const step = power * [5, 2, 1].find((factor) => factor === 1 || factor * power * camera.scale <= 160);
  context.fillStyle = "#ffffff09";
  for (let x = Math.ceil(camera.worldX(0) / step) * step; camera.screenX(x) < camera.width; x += step)
    context.fillRect(Math.round(camera.screenX(x)), 0, 1, camera.height);
  for (let y = Math.floor(camera.worldY(0) / step) * step; camera.screenY(y) < camera.height; y -= step)
    context.fillRect(0, Math.round(camera.screenY(y)), camera.width, 1);
  const left = camera.width - 16 - step * camera.scale;
  context.fillStyle = COLOURS.faint;
  context.fillRect(left, camera.height - 16, step * camera.scale, 2);
  context.fillText(`${figure(step / UNIT)} units`, left, camera.height - 22);
}

function paintZone(context, camera, { zone, bounds }) {
  const left = clamp(camera.screenX(bounds.min_x * UNIT), -4, camera.width + 4);
  const right = clamp(camera.screenX(bounds.max_x * UNIT), -4, camera.width + 4);
  const top = clamp(camera.screenY(bounds.max_y * UNIT), -4, camera.height + 4);
  const bottom = clamp(camera.screenY(bounds.min_y * UNIT), -4, camera.height + 4);
  if (right - left < 2 || bottom - top < 2) return;
  context.fillStyle = `${seriesColour(zone)}07`;
  context.fillRect(left, top, right - left, bottom - top);
  context.strokeStyle = `${seriesColour(zone)}70`;
  context.strokeRect(left + 1, top + 1, right - left - 2, bottom - top - 2);
  context.fillStyle = seriesColour(zone);
  if (right - left > 64 && bottom - top > 28) context.fillText(`zone ${zone}`, left + 12, top + 20);
}

function paintDensity(context, camera, { area, density }) {
  context.imageSmoothingEnabled = false;
  context.drawImage(density, camera.screenX(area.min_x), camera.screenY(area.max_y),
    (area.max_x - area.min_x) * camera.scale, (area.max_y - area.min_y) * camera.scale);
}

// Thousands of squares are far quicker to draw than circles, and at that size they look alike.
function paintEntity(context, entity, x, y, radius) {
  if (!entity.player && radius < 2.5) {
    context.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
    return;
  }
  const tip = radius * 1.45;
  context.beginPath();
  if (entity.player) [[0, -tip], [tip, 0], [0, tip], [-tip, 0]].forEach(([dx, dy]) => context.lineTo(x + dx, y + dy));
  else context.arc(x, y, radius, 0, TURN);
  context.closePath();
  context.fill();
  if (entity.player && entity.look === "combat") context.stroke();
}

function paintEntities(context, camera, picture) {
  const progress = picture.progress();
  const radius = clamp(camera.scale * 90, picture.entities.size > 1500 ? 1.3 : 3, 7);
  const layers = { dead: [], idle: [], homing: [], combat: [], player: [] };
  context.strokeStyle = `${COLOURS.combat}b0`;
  context.lineWidth = 1.2;
  context.beginPath();
  for (const entity of picture.entities.values()) {
    layers[entity.player && entity.look !== "dead" ? "player" : entity.look].push(entity);
    if (!entity.target) continue;
    context.moveTo(...screenPlace(camera, entity, progress));
    context.lineTo(...screenPlace(camera, entity.target, progress));
  }
  context.stroke();
  context.strokeStyle = COLOURS.text;
  context.lineWidth = 1;
  for (const [look, entities] of Object.entries(layers)) {
    context.fillStyle = COLOURS[look];
    for (const entity of entities) paintEntity(context, entity, ...screenPlace(camera, entity, progress), radius);
  }
}

function paintRing(context, x, y, radius, colour, dashes) {
  context.strokeStyle = colour;
  context.setLineDash(dashes);
  context.beginPath();
  context.arc(x, y, radius, 0, TURN);
  context.stroke();
  context.setLineDash([]);
}

function paintSelected(context, camera, { picture, selected }) {
  const drawn = picture && picture.entities.get(selected.id);
  const [x, y] = drawn ? screenPlace(camera, drawn, picture.progress())
    : [camera.screenX(selected.x), camera.screenY(selected.y)];
  const leash = selected.leash_radius * camera.scale;
  if (leash && leash < 4 * camera.width)
    paintRing(context, camera.screenX(selected.home_x), camera.screenY(selected.home_y), leash, COLOURS.faint, [4, 5]);
  paintRing(context, x, y, 11, COLOURS.text, []);
  context.fillStyle = COLOURS.text;
  const name = `${selected.template} ${selected.id}`;
  const width = context.measureText(name).width;
  context.fillText(name, x + 15 + width < camera.width ? x + 15 : x - 15 - width, y - 10);
}

export function paint(camera, scene) {
  const context = clearCanvas(camera.canvas);
  context.lineWidth = 1;
  paintGrid(context, camera);
  for (const zone of scene.zones) paintZone(context, camera, zone);
  if (scene.picture) (scene.picture.density ? paintDensity : paintEntities)(context, camera, scene.picture);
  if (scene.selected) paintSelected(context, camera, scene);
}
