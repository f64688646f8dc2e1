// Joins the map, the inspector and the controls, and shows the cluster's health.

import { ask, repeat } from "./api.js";
import { Inspector } from "./inspector.js";
import { LiveMap } from "./map.js";
import { History, byId, figure, seriesColour, showBars } from "./widgets.js";

const STATS_MS = 1000;

const inspector = new Inspector((selected) => map.show({ selected }));
const map = new LiveMap((id) => inspector.choose(id));
const tickTimes = new History(byId("tick-chart"), 120, (key) => seriesColour(key === "p50" ? 0 : 1));

function showStats(stats) {
  const { p50, p99 } = stats.tick_ms;
  const busiest = Math.max(...stats.zones.map(({ busy }) => busy), 0.01);
  byId("status").textContent = `${stats.stepped ? "stepped" : "live"} · tick ${figure(stats.tick)}`;
  for (const name of ["entities", "in_combat", "late_ticks", "recoveries"]) byId(name).textContent = figure(stats[name]);
  byId("tick-time").textContent = `p50 ${figure(p50)} · p99 ${figure(p99)} of ${figure(stats.tick_length_ms)} ms`;
  tickTimes.add({ time: stats.uptime_seconds, values: new Map(Object.entries({ p50, p99 })) });
  tickTimes.draw("ms", "highest p99", ["p50", "p99"]);
  showBars(byId("zones"), stats.zones.map(({ zone, entities, busy }) => ({
    id: zone,
    label: `zone ${zone}`,
    value: `${figure(entities)} · ${(100 * busy).toFixed(1)}%`,
    colour: seriesColour(zone),
    share: busy / busiest,
  })));
  map.show({ zones: stats.zones });
}

repeat(async () => {
  const { status, data, problem } = await ask("stats");
  document.body.classList.toggle("gone", !data);
  byId("alarm").hidden = Boolean(data);
  if (data) {
    showStats(data);
  } else {
    byId("status").textContent = "not connected";
    byId("alarm").textContent = `${status ? "The cluster is gone: " : ""}${problem}. This page keeps trying.`;
  }
  return STATS_MS;
});

function onNumber(form, input, use) {
  byId(form).addEventListener("submit", (event) => {
    event.preventDefault();
    use(BigInt(byId(input).value).toString());
  });
}

onNumber("choose-instance", "instance", (instance) => map.showAll(instance));
onNumber("find", "wanted", (id) => inspector.choose(id, (entity) => map.goTo(entity)));
byId("fit").addEventListener("click", () => map.showAll());
