// The live map: surveys what the camera sees, and redraws while anything moves.

import { ask, repeat, retryMs } from "./api.js";
import { Camera, WHOLE_WORLD, holds } from "./camera.js";
import { Freshness } from "./freshness.js";
import { paint } from "./paint.js";
import { Picture } from "./picture.js";
import { Terrain } from "./terrain.js";
import { byId, canvasById, fieldById, figure, setText } from "./widgets.js";

/** @typedef {import("./answers.js").Box} Box */

const SETTLE_MS = 120;
const IDLE_MS = 60000;
// Asking a little less often than the server allows saves up turns, so that a pan or a zoom is answered at once.
const THRIFT = 1.25;

/** @param {Box} box */
const sideOf = (box) => Math.max(box.max_x - box.min_x, box.max_y - box.min_y);

export class LiveMap {
  /** @param {() => void} onView Called when the instance, the camera or the floor may have changed. */
  constructor(onView) {
    this.onView = onView;
    /** @type {?string} Null until one has been chosen. */
    this.instance = null;
    /** @type {?Box} While it is set, the camera is closing in on the entities in this box. */
    this.search = null;
    /** @type {?Picture} */
    this.picture = null;
    /** @type {import("./answers.js").Zone[]} */
    this.zones = [];
    /** @type {?import("./answers.js").Portrait} */
    this.chosen = null;
    this.frameRequest = this.settling = 0;
    this.camera = new Camera(canvasById("map"));
    this.terrain = new Terrain(() => this.takeGround());
    this.freshness = new Freshness("map-age", byId("world"));
    this.refresh = repeat(() => this.survey());
    new ResizeObserver(() => {
      this.camera.measure();
      this.redraw();
    }).observe(this.camera.canvas);
  }

  async survey() {
    const { instance, search } = this;
    if (instance === null) return IDLE_MS;
    const area = search || this.camera.area();
    /** @type {import("./api.js").Answer<import("./answers.js").Survey>} */
    const answer = await ask("map", { instance, ...area });
    if (instance !== this.instance || search !== this.search) return 0;
    const { data } = answer;
    this.freshness.note(answer);
    if (!data) return retryMs(answer);
    this.picture = new Picture(area, data, this.picture);
    setText(byId("shown"), search && !data.count ? `nobody is in instance ${instance}`
      : `${figure(data.count)} here${data.cells ? ", as density: zoom in to see each" : ""}`);
    if (search && data.count) this.closeIn(this.picture, search);
    this.wantGround();
    this.takeGround();
    return search && data.cells ? 0 : data.refresh_ms * THRIFT;
  }

  /**
   * A density is only as exact as its cells, so the search goes on while it shrinks the box a lot.
   * @type {(picture: Picture, search: Box) => void}
   */
  closeIn(picture, search) {
    const extent = picture.extent();
    this.camera.frame(extent);
    const coarse = picture.density && sideOf(extent) > 4000 && sideOf(extent) < sideOf(search) / 16;
    this.search = coarse ? this.camera.area() : null;
  }

  wantGround() {
    const { instance, picture } = this;
    const map = picture && picture.answer.map;
    this.terrain.want(map && instance !== null ? { instance, map, area: this.camera.area() } : null);
  }

  takeGround() {
    if (this.picture && this.terrain.wantsFullestFloor) this.terrain.chooseFullestFloor([...this.picture.entities.values()]);
    const { picture, terrain: { ground, cut } } = this;
    if (picture && ground && this.search && !picture.answer.count) this.camera.frame(ground.plot.bounds);
    for (const entity of picture ? picture.entities.values() : [])
      entity.elsewhere = Boolean(ground && !ground.plot.flat && !ground.shows(entity, cut));
    this.redraw();
    this.onView();
  }

  /** @param {string} instance */
  showAll(instance) {
    this.enter(instance);
    this.search = WHOLE_WORLD;
    this.terrain.wantsFullestFloor = true;
    this.refresh();
    this.onView();
  }

  /** @param {string} instance */
  enter(instance) {
    if (instance === this.instance) return;
    fieldById("instance").value = this.instance = instance;
    this.terrain.cut = Infinity;
    this.forget();
  }

  // Of another instance or another world, nothing may stay on the screen.
  forget() {
    this.picture = null;
    setText(byId("shown"), "");
    this.freshness.expect();
    this.wantGround();
    this.redraw();
  }

  // Call it after any change to the camera.
  moved() {
    this.search = null;
    this.redraw();
    this.onView();
    clearTimeout(this.settling);
    this.settling = setTimeout(() => {
      const area = this.camera.area();
      if (!this.picture || !holds(this.picture.area, area) || !holds(area, this.picture.area)) this.refresh();
      this.wantGround();
    }, SETTLE_MS);
  }

  redraw() {
    if (this.frameRequest) return;
    this.frameRequest = requestAnimationFrame(() => {
      const { picture, instance, terrain: { ground, cut } } = this;
      const gliding = picture && picture.progress() < 1;
      const zones = this.zones.filter(({ bounds }) => instance !== null &&
        BigInt(bounds.min_instance) <= BigInt(instance) && BigInt(instance) <= BigInt(bounds.max_instance));
      const chosen = this.chosen && this.chosen.instance === instance ? this.chosen : null;
      this.frameRequest = 0;
      if (this.camera.advance()) this.moved();
      paint(this.camera, { picture, ground, cut, zones, chosen });
      if (gliding) this.redraw();
    });
  }
}
