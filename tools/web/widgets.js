// What the panels draw with. Text reaches the page only through textContent and the canvas, never as markup.

const SERIES = ["#4cc2ff", "#ffa94d", "#b197fc", "#63e6be", "#f783ac", "#d8e05a", "#91a7ff", "#e6b8a2"];
const NAME_WIDTH = 28;

export const byId = (id) => document.getElementById(id);
export const seriesColour = (index) => SERIES[index % SERIES.length];
export const figure = (number) => number.toLocaleString("en", { maximumFractionDigits: 2 });
export const themeColour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

export function element(tag, className, text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

// Clears a canvas, and returns its context, which then measures in CSS pixels.
export function clearCanvas(canvas) {
  const width = Math.round(canvas.clientWidth * devicePixelRatio);
  const height = Math.round(canvas.clientHeight * devicePixelRatio);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d");
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, canvas.clientWidth, canvas.clientHeight);
  context.font = "11px system-ui, sans-serif";
  return context;
}

// Each bar is {id, label, value, colour, share, mark}, the last two from 0 to 1. Rows are kept, so that they glide.
export function showBars(parent, bars) {
  while (parent.children.length > bars.length) parent.lastChild.remove();
  bars.forEach((bar, index) => {
    if (!parent.children[index]) {
      const parts = ["fill", "mark", "label", "value"].map((name) => element("span", name));
      parent.appendChild(element("div", "bar")).append(...parts);
    }
    const [fill, mark, label, value] = parent.children[index].children;
    parent.children[index].dataset.id = bar.id;
    fill.style.width = `${100 * Math.min(bar.share, 1)}%`;
    fill.style.color = bar.colour;
    mark.hidden = !bar.mark;
    mark.style.left = `${100 * (bar.mark || 0)}%`;
    label.textContent = bar.label;
    value.textContent = bar.value;
  });
}

// A chart of the recent past. A sample is {time, values, mark}: seconds, a Map from a line's key to its value, and
// perhaps the key of a line in whose colour that moment is marked.
export class History {
  constructor(canvas, seconds, colourOf) {
    Object.assign(this, { canvas, seconds, colourOf, samples: [] });
  }

  // Time that runs backwards belongs to a new world.
  add(sample) {
    const newest = this.samples[this.samples.length - 1];
    if (newest && sample.time === newest.time) return;
    this.samples = this.samples.filter(({ time }) => time > sample.time - this.seconds && newest.time < sample.time);
    this.samples.push(sample);
  }

  // `highest` says what the top of the chart is. Each of `named` is a key to write in its line's colour.
  draw(unit, highest = "peak", named = []) {
    const context = clearCanvas(this.canvas);
    if (!this.samples.length) return;
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const now = this.samples[this.samples.length - 1].time;
    const span = Math.max(now - this.samples[0].time, 10);
    const peak = Math.max(...this.samples.flatMap(({ values }) => [...values.values()]), 0);
    const xOf = (time) => (width - 4) * (1 - (now - time) / span);
    const yOf = (value) => height - 4 - ((height - 22) * value) / (peak || 1);
    context.lineWidth = 1.5;
    for (const key of new Set(this.samples.flatMap(({ values }) => [...values.keys()]))) {
      context.strokeStyle = context.fillStyle = this.colourOf(key);
      context.beginPath();
      let drawing = false;
      for (const { time, values, mark } of this.samples) {
        if (values.has(key)) context[drawing ? "lineTo" : "moveTo"](xOf(time), yOf(values.get(key)));
        if (mark === key) context.fillRect(xOf(time), 16, 0.7, height);
        drawing = values.has(key);
      }
      context.stroke();
    }
    context.fillStyle = themeColour("faint");
    const caption = `${Math.round(span)} s shown · ${highest} ${figure(peak)} ${unit}`;
    context.fillText(caption, 6, 13);
    named.forEach((key, index) => {
      context.fillStyle = this.colourOf(key);
      context.fillText(key, width - NAME_WIDTH * (named.length - index), 13);
    });
    this.canvas.setAttribute("aria-label", [...named, caption].join(" · "));
  }
}
