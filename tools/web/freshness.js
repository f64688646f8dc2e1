// Says how old a part of the page is, once that is over 3 s. It goes by the clock, since a frozen cluster sends no error.

import { TOO_MANY_REQUESTS } from "./api.js";
import { byId, duration, setText } from "./widgets.js";

const OLD_MS = 3000;
const CHECK_MS = 250;

export class Freshness {
  /**
   * @param {string} label The id of the element that tells the age.
   * @param {HTMLElement} part It gets the class `stale` while an answer is overdue.
   */
  constructor(label, part) {
    this.label = byId(label);
    this.part = part;
    /** @type {?number} */
    this.since = null;
    this.answered = false;
    this.crowded = false;
    this.refreshMs = 0;
    setInterval(() => this.show(), CHECK_MS);
  }

  // The part is empty, and waits for its first answer.
  expect() {
    this.since = performance.now();
    this.answered = this.crowded = false;
    this.refreshMs = 0;
    this.show();
  }

  // The part waits for nothing.
  rest() {
    this.since = null;
    this.show();
  }

  /** @param {import("./api.js").Answer<any>} answer */
  note({ status, data, born }) {
    this.crowded = status === TOO_MANY_REQUESTS;
    if (data || status === 404) {
      this.since = born;
      this.answered = true;
      this.refreshMs = (data && data.refresh_ms) || 0;
    }
    this.show();
  }

  // A large world is asked seldom. Its age is then told, but is no cause for alarm.
  show() {
    const age = this.since === null ? 0 : performance.now() - this.since;
    const text = this.answered ? `${duration(age / 1000)} old` : `no answer for ${duration(age / 1000)}`;
    setText(this.label, age <= OLD_MS ? "" : `${text}${this.crowded ? ": too many viewers" : ""}`);
    this.part.classList.toggle("stale", age > Math.max(OLD_MS, 2 * this.refreshMs));
  }
}
