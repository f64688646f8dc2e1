// What holds an entity up, in a few words each. The map writes them beside it, and the panel above its bars.

import { figure } from "./widgets.js";

/** @param {import("./answers.js").Portrait} entity */
export function troublesOf({ barred, cast, hindrance, plan, state, target }) {
  const aim = barred.find(({ id }) => id === target);
  const others = barred.filter((other) => other !== aim);
  /** @type {(flag: "no_path" | "out_of_sight", words: string) => string} */
  const counted = (flag, words) => {
    const count = others.filter((other) => other[flag]).length;
    return count ? `${words} ${count} other${count > 1 ? "s" : ""}` : "";
  };
  const goal = state === "homing" ? "home" : "to its goal";
  return [
    hindrance,
    cast ? `casts ${cast.ability}, ${figure(cast.seconds)} s left` : "",
    aim && aim.no_path ? "no path to its target" : plan && plan.no_path ? `no path ${goal}` : "",
    aim && aim.out_of_sight ? "cannot see its target" : "",
    counted("no_path", "no path to"),
    counted("out_of_sight", "cannot see"),
  ].filter(Boolean);
}
