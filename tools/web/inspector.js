// The panel of the chosen entity: its threat bars, their recent past, and its "why".

import { fragmentOf } from "./address.js";
import { ask, repeat, retryMs } from "./api.js";
import { Chart } from "./chart.js";
import { Freshness } from "./freshness.js";
import { troublesOf } from "./troubles.js";
import { byId, canvasById, element, figure, seriesColour, setText, showBars, showRows } from "./widgets.js";

/** @typedef {import("./answers.js").Portrait} Portrait */

const REFRESH_MS = 500;
const HISTORY_SECONDS = 60;
const ROWS = [12, 100, 4096];
const ID_MARK = "\x1f";

/** @type {(node: HTMLElement, line: {parts: string[]}) => void} Every second part is an id. */
function fillLine(node, { parts }) {
  const pieces = parts.map((text, index) => ({ text, isId: index % 2 === 1, key: index % 2 ? `${index} ${text}` : `${index}` }));
  showRows(node, pieces, ({ isId }) => element(isId ? "a" : "span", ""), (piece, { text, isId }) => {
    if (isId) piece.setAttribute("href", fragmentOf({ id: text }));
    setText(piece, text);
  });
}

/**
 * A line is known by the first id in it, so that a link stays the same link when the list is sorted anew.
 * @param {string} text
 */
function showWhy(text) {
  /** @type {Map<string, number>} */
  const seen = new Map();
  const lines = text.trimEnd().split("\n").map((line) => {
    const kind = line.startsWith("     ") ? "detail" : line.startsWith(" ") ? "row" : "";
    const parts = line.trim().split(ID_MARK);
    const name = `${kind} ${parts[1]}`;
    seen.set(name, (seen.get(name) || 0) + 1);
    return { key: `${name} ${seen.get(name)}`, kind, parts };
  });
  showRows(byId("why"), lines, ({ kind }) => element("p", kind), fillLine);
}

export class Inspector {
  /**
   * @param {(entity: ?Portrait) => void} onNews Gets each answer about the entity, or null when there is none.
   * @param {(id: string) => void} onUnknown Called if the first answer is that nobody has the id.
   */
  constructor(onNews, onUnknown) {
    this.onNews = onNews;
    this.onUnknown = onUnknown;
    /** @type {?string} */
    this.id = null;
    /** @type {?Portrait} The last answer in this world. */
    this.last = null;
    this.wasFound = false;
    this.rows = ROWS[0];
    /** @type {Map<string, string>} */
    this.colours = new Map();
    this.chart = new Chart(canvasById("threat-chart"), HISTORY_SECONDS, (key) => this.colourOf(key));
    this.freshness = new Freshness("entity-age", byId("entity"));
    this.refresh = repeat(() => this.update());
    byId("more").addEventListener("click", () => {
      this.rows = this.nextRows();
      this.refresh();
    });
  }

  /** @param {?string} id */
  choose(id) {
    this.id = id;
    this.wasFound = false;
    this.rows = ROWS[0];
    byId("entity").hidden = !id;
    byId("hint").hidden = Boolean(id);
    if (id) this.freshness.expect();
    else this.freshness.rest();
    if (id) byId("panel").scrollTo(0, 0);
    this.forget();
    this.refresh();
  }

  forget() {
    this.last = null;
    this.colours.clear();
    this.chart.clear();
    this.showNobody("");
  }

  /** @param {string} id */
  colourOf(id) {
    const colour = this.colours.get(id) || seriesColour(this.colours.size);
    this.colours.set(id, colour);
    return colour;
  }

  // More while there are more, and then the fewest again.
  nextRows() {
    const hasMore = this.last && this.last.longest_list > this.rows;
    return (hasMore && ROWS.find((rows) => rows > this.rows)) || ROWS[0];
  }

  async update() {
    const { id, rows } = this;
    if (!id) return REFRESH_MS;
    /** @type {import("./api.js").Answer<Portrait>} */
    const answer = await ask("entity", { id, rows });
    if (id !== this.id || rows !== this.rows) return 0;
    this.freshness.note(answer);
    if (answer.data) this.show(answer.data);
    else if (answer.status !== 404) return retryMs(answer);
    else if (this.wasFound) this.showNobody("It has left the world. If it comes back, it shows here again.");
    else this.onUnknown(id);
    return Math.max(REFRESH_MS, answer.data ? answer.born + answer.data.refresh_ms - performance.now() : 0);
  }

  /** @param {string} why */
  showNobody(why) {
    setText(byId("name"), this.id || "");
    setText(byId("troubles"), "");
    showBars(byId("bars"), []);
    showWhy(why);
    byId("more").hidden = true;
    byId("threat-chart").hidden = !this.chart.samples.length;
    this.onNews(null);
  }

  /** @param {Portrait} entity */
  showThreat({ hates, target, time }) {
    const most = Math.max(...hates.flatMap((entry) => [entry.threat, entry.threat_needed]), 0.01) * 1.25;
    showBars(byId("bars"), hates.map(({ id, template, rank, threat, threat_needed: needed }) => ({
      key: id,
      link: fragmentOf({ id }),
      label: `${template} ${id}${id === target ? " · target" : ""}${rank === "normal" ? "" : ` · ${rank}`}`,
      value: figure(threat),
      colour: this.colourOf(id),
      share: threat / most,
      mark: needed / most,
      current: id === target,
    })));
    const charted = hates.filter(({ id }, index) => index < ROWS[0] || id === target);
    const mark = this.last && target !== this.last.target ? target : null;
    this.chart.add({ time, values: new Map(charted.map(({ id, threat }) => [id, threat])), mark });
    byId("threat-chart").hidden = !this.chart.samples.some(({ values }) => values.size);
    this.chart.draw("threat");
  }

  /** @param {Portrait} entity */
  show(entity) {
    setText(byId("name"), `${entity.template} ${entity.id}`);
    setText(byId("troubles"), troublesOf(entity).join(" · "));
    // A player's own list decides nothing, so who holds it in combat comes first.
    if (!this.last) byId("why")[entity.player ? "after" : "before"](byId("threat"));
    this.showThreat(entity);
    showWhy(entity.why_marked);
    this.last = entity;
    this.wasFound = true;
    const rows = this.nextRows();
    const count = figure(entity.longest_list);
    byId("more").hidden = entity.longest_list <= ROWS[0];
    setText(byId("more"), `Show ${rows >= entity.longest_list ? "all" : `${figure(rows)} of`} ${count} rows`);
    this.onNews(entity);
  }
}
