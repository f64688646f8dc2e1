// Decides what the page looks at: it opens views, follows the chosen entity, obeys gestures, and keeps the address.

import { Address, readFragment } from "./address.js";
import { UNIT } from "./camera.js";
import { Inspector } from "./inspector.js";
import { LiveMap } from "./map.js";
import { byId, setText } from "./widgets.js";

/**
 * @typedef {import("./address.js").View} View
 * @typedef {import("./answers.js").Portrait} Portrait
 */

const CLOSE_SCALE = 0.06;
// The followed entity may go this far out, as Camera.outness counts, before the view goes after it.
const LEEWAY = 0.5;
const DENSITY_ZOOM = 4;

/** @param {string} text "" for none. */
export function notify(text) {
  setText(byId("notice-text"), text);
  byId("notice").hidden = !text;
}

export class Pilot {
  /** @param {(instance: ?string) => void} onView */
  constructor(onView) {
    this.onView = onView;
    /** @type {?View} What was asked for with an id, until that entity is found. */
    this.sought = null;
    this.following = false;
    this.wantsBusiest = false;
    /** @type {?import("./answers.js").Census} */
    this.census = null;
    this.address = new Address(() => this.openAddress());
    this.inspector = new Inspector((entity) => this.takeNews(entity), (id) => this.giveUp(id));
    this.map = new LiveMap(() => this.record());
    this.camera = this.map.camera;
  }

  /** @returns {View} */
  view() {
    const { camera, inspector: { id }, map: { instance, search, terrain: { cut } } } = this;
    if (this.sought) return this.sought;
    if (instance === null || this.wantsBusiest) return {};
    const zoom = Number((camera.scale * UNIT).toPrecision(4));
    const place = { x: Math.round(camera.x) / UNIT, y: Math.round(camera.y) / UNIT, zoom };
    return {
      instance,
      ...(search ? {} : place),
      ...(cut === Infinity ? {} : { floor: cut / UNIT }),
      ...(id ? { id } : {}),
      ...(id && this.following ? { follow: 1 } : {}),
    };
  }

  record() {
    if (!this.map.search && this.map.instance !== null) this.wantsBusiest = false;
    this.address.show(this.view());
    byId("follow").setAttribute("aria-pressed", String(this.following));
    this.onView(this.map.instance);
  }

  openAddress() {
    const { view, problem } = readFragment(location.hash);
    this.open(view);
    if (problem) notify(`Part of the address was left out: ${problem}.`);
  }

  /**
   * Opens a view, so that Back returns to the present one.
   * @param {View} view
   */
  go(view) {
    this.address.jump();
    this.open(view);
  }

  /** @param {View} view */
  open(view) {
    const { instance, x, y, zoom, floor, id = null, follow } = view;
    const { map, camera } = this;
    const isPlaced = x !== undefined && y !== undefined;
    this.choose(id, isPlaced ? follow === 1 : follow !== 0);
    this.sought = id && !isPlaced ? view : null;
    this.wantsBusiest = !isPlaced && instance === undefined && (!id || map.instance === null);
    if (isPlaced) {
      map.enter(instance || "0");
      camera.look(x * UNIT, y * UNIT, zoom ? zoom / UNIT : camera.scale);
      map.moved();
    } else if (instance !== undefined) {
      map.showAll(instance);
    }
    this.openBusiest();
    if (isPlaced || floor !== undefined) map.terrain.setCut(floor === undefined ? Infinity : Math.round(floor * UNIT));
    this.record();
  }

  /** @type {(id: ?string, following?: boolean) => void} */
  choose(id, following = true) {
    notify("");
    this.sought = null;
    this.following = Boolean(id) && following;
    this.inspector.choose(id);
  }

  /**
   * Chooses an entity where the view is, or nobody.
   * @param {?string} id
   */
  select(id) {
    if (id === this.inspector.id) return;
    this.address.jump();
    this.choose(id);
    this.record();
  }

  /** @param {import("./answers.js").Census} census */
  takeCensus(census) {
    this.census = census;
    this.openBusiest();
  }

  // In an empty world the wish stands until somebody comes.
  openBusiest() {
    if (!this.wantsBusiest || this.sought || !this.census) return;
    const [busiest] = this.census.instances;
    this.wantsBusiest = !busiest;
    this.map.showAll(busiest ? busiest.instance : "0");
  }

  /** @param {?Portrait} entity */
  takeNews(entity) {
    const { map, camera, sought } = this;
    map.chosen = entity;
    map.redraw();
    if (!entity || !(sought || this.following)) return;
    this.sought = null;
    if (sought || entity.instance !== map.instance || camera.outness(entity) > 3) {
      const scale = !sought ? camera.scale : sought.zoom ? sought.zoom / UNIT : Math.max(camera.scale, CLOSE_SCALE);
      map.enter(entity.instance);
      camera.look(entity.x, entity.y, scale);
      map.moved();
    } else if (camera.outness(entity) > LEEWAY) {
      camera.glideTo(entity);
    }
    const { ground, cut } = map.terrain;
    if (ground) map.terrain.setCut(ground.cutFor(entity, cut));
  }

  /** @param {string} id Nobody has it. */
  giveUp(id) {
    this.choose(null);
    notify(`There is no entity with the id ${id}.`);
    this.openBusiest();
    this.record();
  }

  /** @param {boolean} following */
  follow(following) {
    this.following = following && this.inspector.id !== null;
    this.sought = this.camera.glide = null;
    this.takeNews(this.map.chosen);
    this.record();
  }

  showAll() {
    this.address.jump();
    this.follow(false);
    this.map.showAll(this.map.instance || "0");
  }

  /** @param {number} cut */
  chooseFloor(cut) {
    this.address.move();
    this.follow(false);
    this.map.terrain.setCut(cut);
  }

  /** @type {(right: number, down: number) => void} */
  pan(right, down) {
    this.address.move();
    this.follow(false);
    this.camera.pan(right, down);
    this.map.moved();
  }

  /**
   * The followed entity stays where it is on the screen.
   * @param {number} factor
   * @param {number} [x]
   * @param {number} [y]
   */
  zoom(factor, x, y) {
    const { chosen } = this.map;
    this.address.move();
    if (this.following && chosen) this.camera.zoom(factor, ...this.camera.screen(chosen));
    else this.camera.zoom(factor, x, y);
    this.map.moved();
  }

  /**
   * Fingers always drift as they pinch, which is no wish to stop following.
   * @type {(factor: number, x: number, y: number, right: number, down: number) => void}
   */
  pinch(factor, x, y, right, down) {
    this.zoom(factor, x, y);
    if (!this.following) this.pan(right, down);
  }

  /** @type {(x: number, y: number, reach: number) => void} */
  pick(x, y, reach) {
    const { camera, map: { picture } } = this;
    if (!picture) return;
    if (picture.density) {
      this.follow(false);
      this.zoom(DENSITY_ZOOM, x, y);
    } else {
      this.select(picture.nearest({ x: camera.worldX(x), y: camera.worldY(y) }, reach / camera.scale));
    }
  }

  /**
   * Goes round those in view, by id. The view stays, or some would never get their turn.
   * @param {number} step 1 or -1.
   */
  pickNext(step) {
    const { picture } = this.map;
    const inView = [...(picture ? picture.entities.values() : [])].filter((entity) => this.camera.outness(entity) <= 1);
    const ids = inView.map(({ id }) => id).sort((a, b) => step * (BigInt(a) < BigInt(b) ? -1 : 1));
    if (!ids.length) return;
    this.address.move();
    this.choose(ids[(ids.indexOf(this.inspector.id || "") + 1) % ids.length], false);
    this.record();
  }
}
