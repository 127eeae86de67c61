// The mouse and the finger. A mouse aims by hovering and sews with a click. A finger aims with one touch or a drag,
// and sews with a second touch on the same cell.
import { CELLS, SIDE, onQuilt } from "../../../examples/javascript/patchwork.mjs";
import { ACTIONS, aim, choose, isHolding } from "./actions.js";
import { part } from "./parts.js";
import { table } from "./table.js";
import { MIDDLE, cards, cellButtons, focusQuilt, seatInFront } from "./view.js";

/** @import { Cell } from "../../../examples/javascript/patchwork.mjs" */

/**
 * Where the press began, while it lasts. "aim" is the cell that was aimed at already.
 * @type {"offer" | "quilt" | "aim" | null}
 */
let pressed = null;
/** @type {Cell | null} */
let hovered = null;

/** @param {Cell | null} one @param {Cell | null} other */
const isSame = (one, other) => String(one) === String(other);
const quiltBox = () => part(`cells${seatInFront()}`).getBoundingClientRect();

/** @param {MouseEvent} event */
function cellUnder({ clientX, clientY }) {
  const { top, left, width } = quiltBox();
  const cell = /** @type {Cell} */ (
    [clientY - top, clientX - left].map((offset) => Math.floor((offset / width) * SIDE))
  );
  return onQuilt(cell) ? cell : null;
}

/** Off the quilt, the piece is carried under the pointer. @param {PointerEvent} event */
function follow(event) {
  if (event.pointerType !== "mouse" && !pressed) return;
  const cell = cellUnder(event);
  const isOverTable =
    event.target instanceof Element && event.target.closest("#pw-board") && !event.target.closest(".pw-controls");
  part("carried").hidden = cell !== null || !isOverTable;
  part("carried").style.cssText =
    `left: ${event.clientX}px; top: ${event.clientY}px; --cell: ${quiltBox().width / SIDE}px`;
  // A mouse that only trembles leaves alone what the keys have aimed.
  if (isSame(cell, hovered)) return;
  hovered = cell;
  if (pressed === "aim") pressed = "quilt";
  if (isHolding()) aim(cell);
}

/** @param {PointerEvent} event */
function release(event) {
  const isMouse = event.pointerType === "mouse";
  const sews = isMouse ? pressed === "offer" && cellUnder(event) : pressed === "aim";
  if (sews && event.type === "pointerup") ACTIONS.place();
  if (!isMouse) part("carried").hidden = true;
  pressed = null;
}

/** @param {PointerEvent} event @param {Cell} cell */
function touchCell(event, cell) {
  if (event.pointerType === "mouse" || !isHolding()) return;
  pressed = isSame(cell, table.hand.aim) ? "aim" : "quilt";
  hovered = cell;
  aim(cell);
}

/**
 * A click with no count comes from a key or a screen reader.
 * @param {MouseEvent} event @param {Cell} cell @param {boolean} isMouse
 */
function clickCell(event, cell, isMouse) {
  if (event.detail > 1 || (event.detail && !isMouse)) return;
  const sews = isMouse || !isHolding() || isSame(cell, table.hand.aim);
  if (isHolding()) aim(cell);
  if (sews) ACTIONS.place();
}

export function listenToPointer() {
  let device = "";
  document.addEventListener("pointerdown", (event) => (device = event.pointerType), true);
  document.addEventListener("pointermove", follow);
  document.addEventListener("pointerup", release);
  document.addEventListener("pointercancel", release);
  cards.forEach((card, place) => {
    card.addEventListener("pointerdown", (event) => {
      if (event.button || !choose(place)) return;
      pressed = "offer";
      hovered = null;
    });
    card.addEventListener("click", (event) => {
      if (event.detail || !choose(place)) return;
      aim(MIDDLE);
      focusQuilt();
    });
  });
  for (const buttons of cellButtons) {
    buttons.forEach((button, index) => {
      button.addEventListener("pointerdown", (event) => touchCell(event, CELLS[index]));
      button.addEventListener("click", (event) =>
        clickCell(event, CELLS[index], event.detail > 0 && device === "mouse"),
      );
    });
  }
  part("board").addEventListener("contextmenu", (event) => {
    if (!table.hand.patch) return;
    event.preventDefault();
    if (device === "mouse") ACTIONS.turn();
  });
}
