// The live map: surveys what the camera sees, and redraws while anything moves.

import { RETRY_MS, ask, repeat } from "./api.js";
import { Camera, WHOLE_WORLD } from "./camera.js";
import { paint, screenPlace } from "./paint.js";
import { Picture } from "./picture.js";
import { byId, figure } from "./widgets.js";

const CLICK_PIXELS = 14;
const SETTLE_MS = 120;
const CLOSE_SCALE = 0.04;
// Asking a little less often than the server allows saves up turns, so that a pan or a zoom is answered at once.
const THRIFT = 1.25;

const sideOf = (box) => Math.max(box.max_x - box.min_x, box.max_y - box.min_y);

export class LiveMap {
  constructor(onPick) {
    Object.assign(this, { onPick, instance: "0", picture: null, zones: [], selected: null, frameRequest: 0 });
    this.camera = new Camera(byId("map"));
    this.search = WHOLE_WORLD; // while it is set, the camera is closing in on the entities in this box
    this.refresh = repeat(() => this.survey());
    this.camera.listen(() => this.moved(), (x, y) => this.click(x, y));
    new ResizeObserver(() => {
      this.camera.measure();
      this.redraw();
    }).observe(this.camera.canvas);
  }

  async survey() {
    const { instance, search } = this;
    const area = search || this.camera.area();
    const { status, data, problem } = await ask("map", { instance, ...area });
    if (instance !== this.instance || search !== this.search) return 0;
    if (!data) {
      byId("shown").textContent = status === 400 || status === 429 ? problem : "";
      return RETRY_MS;
    }
    this.picture = new Picture(area, data, this.picture);
    byId("shown").textContent = search && !data.count ? `nobody is in instance ${instance}`
      : `${figure(data.count)} here${data.cells ? ", as density: zoom in to see each" : ""}`;
    if (search && data.count) this.closeIn();
    this.redraw();
    return search && data.cells ? 0 : data.refresh_ms * THRIFT;
  }

  // A density is only as exact as its cells, so the search goes on while it shrinks the box a lot.
  closeIn() {
    const extent = this.picture.extent();
    this.camera.frame(extent);
    const coarse = this.picture.density && sideOf(extent) > 4000 && sideOf(extent) < sideOf(this.search) / 16;
    this.search = coarse ? this.camera.area() : null;
  }

  showAll(instance = this.instance) {
    this.enter(instance);
    this.search = WHOLE_WORLD;
    this.refresh();
  }

  goTo(entity) {
    this.enter(entity.instance);
    this.camera.look(entity.x, entity.y, Math.max(this.camera.scale, CLOSE_SCALE));
    this.moved();
  }

  enter(instance) {
    if (instance !== this.instance) this.picture = null;
    byId("instance").value = this.instance = instance;
    this.redraw();
  }

  moved() {
    this.search = null;
    this.redraw();
    clearTimeout(this.settling);
    this.settling = setTimeout(() => {
      if (!this.picture || JSON.stringify(this.picture.area) !== JSON.stringify(this.camera.area())) this.refresh();
    }, SETTLE_MS);
  }

  click(x, y) {
    if (!this.picture) return;
    if (this.picture.density) {
      this.camera.zoom(4, x, y);
      this.moved();
      return;
    }
    const progress = this.picture.progress();
    let nearest = { id: null, pixels: CLICK_PIXELS };
    for (const entity of this.picture.entities.values()) {
      const [entityX, entityY] = screenPlace(this.camera, entity, progress);
      const pixels = Math.hypot(entityX - x, entityY - y);
      if (pixels < nearest.pixels) nearest = { id: entity.id, pixels };
    }
    this.onPick(nearest.id);
  }

  // Takes `zones` or `selected`.
  show(changes) {
    Object.assign(this, changes);
    this.redraw();
  }

  redraw() {
    if (this.frameRequest) return;
    this.frameRequest = requestAnimationFrame(() => {
      const { picture, instance } = this;
      const gliding = picture && picture.progress() < 1;
      const zones = this.zones.filter(({ bounds }) =>
        BigInt(bounds.min_instance) <= BigInt(instance) && BigInt(instance) <= BigInt(bounds.max_instance));
      const selected = this.selected && this.selected.instance === instance ? this.selected : null;
      this.frameRequest = 0;
      paint(this.camera, { picture, zones, selected });
      if (gliding) this.redraw();
    });
  }
}
