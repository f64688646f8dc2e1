// A chart of the recent past.

import { clearCanvas, figure, themeColour } from "./widgets.js";

const NAME_WIDTH = 28;

/**
 * @typedef {object} Sample
 * @property {number} time In seconds.
 * @property {Map<string, number>} values By the key of their line.
 * @property {?string} [mark] The key of a line in whose colour that moment is marked.
 */

export class Chart {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {number} seconds
   * @param {(key: string) => string} colourOf
   */
  constructor(canvas, seconds, colourOf) {
    this.canvas = canvas;
    this.seconds = seconds;
    this.colourOf = colourOf;
    /** @type {Sample[]} */
    this.samples = [];
  }

  clear() {
    this.samples = [];
    clearCanvas(this.canvas);
    this.canvas.setAttribute("aria-label", "nothing yet");
  }

  /**
   * Time that runs backwards belongs to a new world.
   * @param {Sample} sample
   */
  add(sample) {
    const newest = this.samples[this.samples.length - 1];
    if (newest && sample.time === newest.time) return;
    this.samples = this.samples.filter(({ time }) => time > sample.time - this.seconds && newest.time < sample.time);
    this.samples.push(sample);
  }

  /**
   * There must be a sample.
   * @param {string} unit
   * @param {string} highest What the top of the chart is.
   * @param {string[]} named Keys to write in their lines' colours.
   */
  draw(unit, highest = "peak", named = []) {
    const context = clearCanvas(this.canvas);
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const now = this.samples[this.samples.length - 1].time;
    const span = Math.max(now - this.samples[0].time, 10);
    const peak = Math.max(...this.samples.flatMap(({ values }) => [...values.values()]), 0);
    context.lineWidth = 1.5;
    for (const key of new Set(this.samples.flatMap(({ values }) => [...values.keys()]))) {
      context.strokeStyle = context.fillStyle = this.colourOf(key);
      context.beginPath();
      let drawing = false;
      for (const { time, values, mark } of this.samples) {
        const x = (width - 4) * (1 - (now - time) / span);
        const value = values.get(key);
        const y = height - 4 - ((height - 22) * (value || 0)) / (peak || 1);
        if (value !== undefined) context[drawing ? "lineTo" : "moveTo"](x, y);
        if (value !== undefined && time === now) context.fillRect(x - 1.5, y - 1.5, 3, 3);
        if (mark === key) context.fillRect(x, 16, 0.7, height);
        drawing = value !== undefined;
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
