// The panel of the chosen entity: its threat bars, their recent past, and its "why".

import { ask, repeat } from "./api.js";
import { History, byId, element, figure, seriesColour, showBars } from "./widgets.js";

const REFRESH_MS = 500;
const HISTORY_SECONDS = 60;

function showWhy(text) {
  const kindOf = (line) => (line.startsWith("     ") ? "detail" : line.startsWith(" ") ? "row" : "");
  byId("why").replaceChildren(...text.trimEnd().split("\n").map((line) => element("p", kindOf(line), line.trim())));
}

export class Inspector {
  // onNews gets each answer about the entity, or null when there is none.
  constructor(onNews) {
    Object.assign(this, { onNews, id: null });
    this.refresh = repeat(() => this.update());
    byId("close").addEventListener("click", () => this.choose(null));
    byId("bars").addEventListener("click", ({ target }) => {
      const bar = target.closest(".bar");
      if (bar) this.choose(bar.dataset.id);
    });
  }

  // onFound is called once, with the first answer.
  choose(id, onFound = null) {
    Object.assign(this, { id, onFound, target: null, colours: new Map() });
    this.history = new History(byId("threat-chart"), HISTORY_SECONDS, (key) => this.colourOf(key));
    byId("entity").hidden = !id;
    byId("hint").hidden = Boolean(id);
    this.showNobody("");
    this.refresh();
  }

  colourOf(id) {
    if (!this.colours.has(id)) this.colours.set(id, seriesColour(this.colours.size));
    return this.colours.get(id);
  }

  async update() {
    const { id } = this;
    if (!id) return REFRESH_MS;
    const { status, data, problem } = await ask("entity", { id });
    if (id !== this.id) return 0;
    if (data) this.show(data);
    else if (status === 400 || status === 404) this.showNobody(problem);
    return REFRESH_MS;
  }

  showNobody(problem) {
    byId("name").textContent = this.id;
    showBars(byId("bars"), []);
    showWhy(problem);
    this.history.draw("threat");
    this.onNews(null);
  }

  show(entity) {
    const { hates, target } = entity;
    const most = Math.max(...hates.flatMap((entry) => [entry.threat, entry.threat_needed]), 0.01) * 1.25;
    byId("name").textContent = `${entity.template} ${entity.id}`;
    showBars(byId("bars"), hates.map(({ id, template, rank, threat, threat_needed: needed }) => ({
      id,
      label: `${template} ${id}${id === target ? " · target" : ""}${rank === "normal" ? "" : ` · ${rank}`}`,
      value: figure(threat),
      colour: this.colourOf(id),
      share: threat / most,
      mark: needed / most,
    })));
    const mark = this.target !== null && target !== this.target ? target : null;
    this.history.add({ time: entity.time, values: new Map(hates.map(({ id, threat }) => [id, threat])), mark });
    this.history.draw("threat");
    this.target = target;
    showWhy(entity.why);
    this.onNews(entity);
    if (this.onFound) this.onFound(entity);
    this.onFound = null;
  }
}
