// The keyboard.
import { SIDE } from "../../../examples/javascript/patchwork.mjs";
import { isSpokenFor } from "../dom.js";
import { ACTIONS, aim, isHolding } from "./actions.js";
import { takeOrPutBack } from "./pointer.js";
import { table } from "./table.js";
import { MIDDLE, focusQuilt } from "./view.js";

/** @import { Cell } from "../../../examples/javascript/patchwork.mjs" */

/** @type {Record<string, Cell>} */
const ARROWS = { arrowup: [-1, 0], arrowdown: [1, 0], arrowleft: [0, -1], arrowright: [0, 1] };
/** @type {Record<string, () => void>} */
const KEYS = {
  r: ACTIONS.turn,
  f: ACTIONS.flip,
  a: ACTIONS.advance,
  u: ACTIONS.undo,
  y: ACTIONS.redo,
  escape: ACTIONS.drop,
};

/** @param {Cell} way */
function nudge(way) {
  const from = table.hand.aim;
  aim(from ? /** @type {Cell} */ (from.map((n, axis) => Math.max(0, Math.min(SIDE - 1, n + way[axis])))) : MIDDLE);
  focusQuilt();
}

/** @param {KeyboardEvent} event @returns {(() => void) | undefined} */
function meaningOf({ key, target, repeat }) {
  const name = key.toLowerCase();
  const isOnQuilt = target instanceof Element && target.closest(".pw-cells");
  if (name in ARROWS && target instanceof HTMLInputElement) return undefined;
  if (name in ARROWS) return isHolding() || isOnQuilt ? () => nudge(ARROWS[name]) : undefined;
  if (/^[1-9]$/.test(name)) return () => takeOrPutBack(Number(name) - 1);
  // A key held down must not play for both players.
  if (repeat && ["a", "enter"].includes(name)) return () => {};
  return name === "enter" && isOnQuilt ? ACTIONS.place : KEYS[name];
}

export function listenToKeys() {
  document.addEventListener(
    "keydown",
    (event) => {
      if (isSpokenFor(event)) return;
      const action = meaningOf(event);
      // The theme has keys of its own, and some of them leave the page.
      if (action || event.key.length === 1) event.stopPropagation();
      if (!action) return;
      event.preventDefault();
      action();
    },
    true,
  );
}
