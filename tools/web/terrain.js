// Keeps the ground that the view needs, and the choice of floor. A map that fits in one answer is fetched only once.

import { ask, repeat, retryMs } from "./api.js";
import { UNIT, WHOLE_WORLD, holds } from "./camera.js";
import { Ground } from "./ground.js";
import { byId, element, fieldById, figure, setText, showRows } from "./widgets.js";

const IDLE_MS = 60000;
const ONE_POINT = { min_x: 0, min_y: 0, max_x: 0, max_y: 0 };

/** @typedef {{instance: string, map: string, area: import("./answers.js").Box}} Need */

export class Terrain {
  /** @param {() => void} onNews */
  constructor(onNews) {
    this.onNews = onNews;
    /** @type {?Need} */
    this.need = null;
    /** @type {?Ground} */
    this.held = null;
    // Maps of different names may have the same ground, so a name is good for one instance only.
    this.named = { instance: "", name: "" };
    this.cut = Infinity;
    this.wantsFullestFloor = false;
    this.refresh = repeat(() => this.fetch());
  }

  // The ground of the instance in view, if that has come.
  get ground() {
    return this.held && this.need && this.held.plot.map === this.need.map ? this.held : null;
  }

  /** @param {?Need} need Null for an instance with no map. */
  want(need) {
    this.need = need;
    this.describe();
    if (need && !(this.has(need) && this.hasName(need))) this.refresh();
  }

  /**
   * What holds an area with too many polygons has too many as well.
   * @param {Need} need
   */
  has({ area }) {
    const { ground } = this;
    return Boolean(ground && (ground.plot.too_many ? holds(area, ground.area) : holds(ground.area, area)));
  }

  /** @param {Need} need */
  hasName({ instance }) {
    return this.named.instance === instance;
  }

  async fetch() {
    const { need } = this;
    if (!need || (this.has(need) && this.hasName(need))) return IDLE_MS;
    const area = this.has(need) ? ONE_POINT : this.ground ? need.area : WHOLE_WORLD;
    /** @type {import("./api.js").Answer<import("./answers.js").Plot>} */
    const answer = await ask("ground", { instance: need.instance, ...area });
    if (!answer.data || answer.data.map !== need.map) return retryMs(answer);
    this.named = { instance: need.instance, name: answer.data.name };
    if (area !== ONE_POINT) this.held = new Ground(area, answer.data);
    this.describe();
    this.onNews();
    return 0;
  }

  /** @param {number} cut */
  setCut(cut) {
    this.wantsFullestFloor = false;
    if (cut === this.cut) return;
    this.cut = cut;
    this.describe();
    this.onNews();
  }

  /**
   * Or a roof would hide everyone in a dungeon. Of equals it takes the highest.
   * @param {import("./ground.js").Place[]} everyone
   */
  chooseFullestFloor(everyone) {
    const { ground } = this;
    if (!ground || !everyone.length) return;
    const floors = [Infinity, ...[...ground.cuts].reverse()].map((cut) =>
      ({ cut, count: everyone.filter((place) => ground.shows(place, cut)).length }));
    this.setCut(floors.reduce((best, floor) => (floor.count > best.count ? floor : best)).cut);
  }

  describe() {
    const { ground, need } = this;
    const hint = ground && ground.plot.too_many ? ": zoom in to see its ground" : "";
    const name = need && this.hasName(need) ? this.named.name : "…";
    setText(byId("ground-name"), ground ? `map ${name}${hint}` : need ? "the ground is on its way" : "");
    byId("ground-keys").hidden = !ground || !ground.plot.flat;
    const cuts = [...new Set([Infinity, this.cut, ...(ground ? ground.cuts : [])])].sort((a, b) => b - a);
    byId("floors").hidden = !ground || cuts.length < 2;
    const options = cuts.map((cut) => ({ key: String(cut), text: cut === Infinity ? "top" : `below ${figure(cut / UNIT)}` }));
    showRows(byId("floor"), options, () => element("option", ""), (node, { key, text }) => {
      node.setAttribute("value", key);
      setText(node, text);
    });
    if (fieldById("floor").value !== String(this.cut)) fieldById("floor").value = String(this.cut);
  }
}
