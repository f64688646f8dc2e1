// The lists of occupied instances and of fights, each row a link.

import { fragmentOf } from "./address.js";
import { ask, repeat, retryMs } from "./api.js";
import { Freshness } from "./freshness.js";
import { byId, duration, figure, setText, showBars, themeColour } from "./widgets.js";

/**
 * @typedef {import("./answers.js").Census} Census
 * @typedef {import("./answers.js").Fight} Fight
 */

const INSTANCES_AT_FIRST = 5;
const REFRESH_MS_LEAST = 500;
const [COMBAT, IDLE] = ["combat", "idle"].map(themeColour);

/**
 * @param {Census} census
 * @param {"largest" | "longest"} list
 * @param {(fight: Fight) => number} measure
 * @param {(size: number) => string} text
 */
function showFights(census, list, measure, text) {
  showBars(byId(list), census[list].map((fight) => ({
    key: fight.id,
    link: fragmentOf({ id: fight.id }),
    label: `${fight.template} ${fight.id}${census.instance_count > 1 ? ` in ${fight.instance}` : ""}`,
    value: text(measure(fight)),
    colour: COMBAT,
    share: measure(fight) / (measure(census[list][0]) || 1),
  })));
}

export class Directory {
  /** @param {(census: Census) => void} onNews */
  constructor(onNews) {
    this.onNews = onNews;
    /** @type {?Census} */
    this.census = null;
    /** @type {?string} */
    this.current = null;
    this.expanded = false;
    this.freshness = new Freshness("directory-age", byId("directory"));
    this.freshness.expect();
    this.refresh = repeat(() => this.update());
    byId("more-instances").addEventListener("click", () => {
      this.expanded = !this.expanded;
      this.show();
    });
  }

  async update() {
    /** @type {import("./api.js").Answer<Census>} */
    const answer = await ask("census");
    this.freshness.note(answer);
    if (!answer.data) return retryMs(answer);
    this.census = answer.data;
    this.show();
    this.onNews(this.census);
    return Math.max(answer.born + this.census.refresh_ms - performance.now(), REFRESH_MS_LEAST);
  }

  /** @param {?string} instance The one in view. */
  mark(instance) {
    if (instance === this.current) return;
    this.current = instance;
    this.show();
  }

  show() {
    if (!this.census) return;
    const { instances, instance_count: count, partial, largest } = this.census;
    const most = Math.max(...instances.map(({ entities }) => entities));
    setText(byId("instance-count"), `${partial ? "at least " : ""}${figure(count)}`);
    showBars(byId("instances"), instances.slice(0, this.expanded ? undefined : INSTANCES_AT_FIRST).map((each) => ({
      key: each.instance,
      link: fragmentOf({ instance: each.instance }),
      label: each.instance,
      value: [each.in_combat, each.players, each.entities].map(figure).join(" · "),
      colour: each.in_combat ? COMBAT : IDLE,
      share: each.entities / most,
      current: each.instance === this.current,
    })));
    byId("more-instances").hidden = instances.length <= INSTANCES_AT_FIRST;
    setText(byId("more-instances"), `Show ${this.expanded ? INSTANCES_AT_FIRST : instances.length}`);
    byId("fights").hidden = !largest.length;
    showFights(this.census, "largest", ({ enemies }) => enemies, figure);
    showFights(this.census, "longest", ({ seconds }) => seconds || 0, duration);
  }
}
