// Joins the parts of the page, and its controls to them.

import { readFragment, readView } from "./address.js";
import { Directory } from "./directory.js";
import { ZOOM_STEP, listen } from "./gestures.js";
import { Health } from "./health.js";
import { Pilot, notify } from "./pilot.js";
import { byId, fieldById } from "./widgets.js";

/** @type {Directory} */
const directory = new Directory((census) => pilot.takeCensus(census));
const pilot = new Pilot((instance) => directory.mark(instance));
const { map, inspector } = pilot;

new Health((stats, isNewWorld) => {
  map.zones = stats.zones;
  map.redraw();
  if (!isNewWorld) return;
  inspector.forget();
  map.forget();
  directory.refresh();
});

/** @type {(form: string, field: string, name: string) => void} */
function onSubmit(form, field, name) {
  byId(form).addEventListener("submit", (event) => {
    event.preventDefault();
    const { view, problem } = readView([[name, fieldById(field).value]]);
    if (problem) return notify(`The ${problem}.`);
    // A phone's keyboard would cover the answer.
    if (matchMedia("(pointer: coarse)").matches) byId(field).blur();
    pilot.go(view);
  });
}

/** @type {(id: string, act: () => void) => void} */
const onClick = (id, act) => byId(id).addEventListener("click", act);

function close() {
  if (byId("entity").contains(document.activeElement)) byId("map").focus();
  pilot.select(null);
}

onSubmit("choose-instance", "instance", "instance");
onSubmit("find", "wanted", "id");
onClick("fit", () => pilot.showAll());
onClick("zoom-in", () => pilot.zoom(ZOOM_STEP));
onClick("zoom-out", () => pilot.zoom(1 / ZOOM_STEP));
onClick("follow", () => pilot.follow(!pilot.following));
onClick("close", close);
onClick("dismiss", () => notify(""));
byId("floor").addEventListener("change", () => pilot.chooseFloor(Number(fieldById("floor").value)));
listen(map.camera.canvas, pilot);

addEventListener("keydown", ({ key }) => key === "Escape" && close());

// A link that is followed may leave the page with its row, so the focus moves to the answer.
byId("panel").addEventListener("click", (event) => {
  const link = event.target instanceof Element && event.target.closest("a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const { view } = readFragment(link.hash);
  pilot.go(view);
  if (view.id) byId("name").focus();
});

pilot.openAddress();
