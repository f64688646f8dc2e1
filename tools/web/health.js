// The cluster's health: the status line, the alarm, the figures, the tick chart and the zones.

import { ask, repeat } from "./api.js";
import { Chart } from "./chart.js";
import { Freshness } from "./freshness.js";
import { byId, canvasById, duration, figure, seriesColour, setText, showBars } from "./widgets.js";

/** @typedef {import("./answers.js").Stats} Stats */

const REFRESH_MS = 1000;
const LATE_SECONDS = 10;
const BEHIND_MS = 1000; // from here on it is not called live

/** @param {Stats} stats */
function showZones({ zones }) {
  const sorted = [...zones].sort((a, b) => b.busy - a.busy || b.entities - a.entities);
  showBars(byId("zones"), sorted.map(({ zone, entities, busy }) => ({
    key: String(zone),
    label: `zone ${zone}`,
    value: `${figure(entities)} · ${(100 * busy).toFixed(1)}%`,
    colour: seriesColour(zone),
    share: busy / Math.max(sorted[0].busy, 0.01),
  })));
}

export class Health {
  /** @param {(stats: Stats, isNewWorld: boolean) => void} onNews */
  constructor(onNews) {
    this.onNews = onNews;
    /** @type {Stats[]} Of one coordinator, oldest first. Only the first may be older than LATE_SECONDS. */
    this.recent = [];
    this.chart = new Chart(canvasById("tick-chart"), 120, (key) => seriesColour(key === "p50" ? 0 : 1));
    this.freshness = new Freshness("status-age", document.body);
    this.freshness.expect();
    repeat(() => this.update());
  }

  async update() {
    /** @type {import("./api.js").Answer<Stats>} */
    const answer = await ask("stats");
    const { status, data, problem } = answer;
    this.freshness.note(answer);
    document.body.classList.toggle("gone", !data);
    byId("alarm").hidden = Boolean(data);
    if (data) {
      const isNewWorld = this.keep(data);
      this.show(data);
      this.onNews(data, isNewWorld);
    } else {
      setText(byId("mode"), "not connected");
      setText(byId("alarm"), `${status ? "The cluster is gone: " : ""}${problem}. This page keeps trying.`);
    }
    return REFRESH_MS;
  }

  /**
   * Returns whether these are the first stats of a new world.
   * @param {Stats} stats
   */
  keep(stats) {
    const last = this.recent[this.recent.length - 1];
    const isNewWorld = Boolean(last) && last.world_id !== stats.world_id;
    if (last && (isNewWorld || last.pid !== stats.pid || last.uptime_seconds > stats.uptime_seconds)) {
      this.recent = [];
      this.chart.clear();
    }
    this.recent.push(stats);
    while (this.recent.length > 2 && this.recent[1].uptime_seconds <= stats.uptime_seconds - LATE_SECONDS) this.recent.shift();
    return isNewWorld;
  }

  /** @param {Stats} stats */
  showLateness(stats) {
    const [first] = this.recent;
    const late = stats.late_ticks - first.late_ticks;
    const seconds = stats.uptime_seconds - first.uptime_seconds;
    setText(byId("late_ticks"), seconds ? `${figure(Math.ceil((100 * late) / Math.max(stats.tick - first.tick, 1)))}%` : "–");
    setText(byId("late-span"), `late ticks, last ${duration(seconds < 2 * LATE_SECONDS ? LATE_SECONDS : seconds)}`);
    setText(byId("behind_ms"), `${figure(Math.round(stats.behind_ms))} ms`);
    byId("late_ticks").classList.toggle("warning", late > 0);
    byId("behind_ms").classList.toggle("warning", stats.behind_ms >= stats.tick_length_ms);
  }

  /** @param {Stats} stats */
  show(stats) {
    const { p50, p99 } = stats.tick_ms;
    const isBehind = stats.behind_ms >= BEHIND_MS;
    document.body.classList.toggle("behind", isBehind);
    setText(byId("mode"), isBehind ? `${duration(stats.behind_ms / 1000)} behind` : stats.stepped ? "stepped" : "live");
    setText(byId("tick"), ` · tick ${figure(stats.tick)}`);
    for (const name of /** @type {const} */ (["entities", "in_combat", "recoveries"])) setText(byId(name), figure(stats[name]));
    setText(byId("tick-time"), `p50 ${figure(p50)} · p99 ${figure(p99)} of ${figure(stats.tick_length_ms)} ms`);
    this.chart.add({ time: stats.uptime_seconds, values: new Map(Object.entries({ p50, p99 })) });
    this.chart.draw("ms", "highest p99", ["p50", "p99"]);
    this.showLateness(stats);
    showZones(stats);
  }
}
