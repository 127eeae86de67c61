// The mouse and the finger. A press sets the piece down on a cell, and a second one there sews it on. Until it is set
// down, the piece follows a mouse.
import { CELLS, SIDE, offer, onQuilt } from "../../../examples/javascript/patchwork.mjs";
import { ACTIONS, aim, choose, enlarge, isHolding } from "./actions.js";
import { part } from "./parts.js";
import { current, seatToPlay, table } from "./table.js";
import { MIDDLE, cards, cellButtons, focusQuilt } from "./view.js";

/** @import { Cell } from "../../../examples/javascript/patchwork.mjs" */

/**
 * What the press will do if it ends where it began, while it lasts.
 * @type {"take" | "put back" | "set down" | "sew" | null}
 */
let press = null;
/** @type {Cell | null} */
let hovered = null;

/** @param {Cell | null} one @param {Cell | null} other */
const isSame = (one, other) => String(one) === String(other);
/** @param {Cell} cell */
const liesOn = (cell) => table.hand.isSetDown && isSame(cell, table.hand.aim);
/** @param {number} place */
const isHeld = (place) => table.hand.patch !== undefined && offer(current())[place] === table.hand.patch;
const quiltBox = () => part(`cells${seatToPlay()}`).getBoundingClientRect();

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
  if (!press && (event.pointerType !== "mouse" || table.hand.isSetDown)) return;
  const cell = cellUnder(event);
  const isOverTable =
    event.target instanceof Element && event.target.closest("#pw-board") && !event.target.closest(".pw-controls");
  part("carried").hidden = cell !== null || !isOverTable;
  part("carried").style.cssText =
    `left: ${event.clientX}px; top: ${event.clientY}px; --cell: ${quiltBox().width / SIDE}px`;
  if (isSame(cell, hovered)) return;
  hovered = cell;
  if (press === "sew") press = "set down";
  if (press === "put back") press = "take";
  if (isHolding()) aim(cell, { isSetDown: Boolean(press && cell) });
}

/** @param {PointerEvent} event */
function release(event) {
  const [isMouse, ended] = [event.pointerType === "mouse", event.type === "pointerup" && press];
  press = null;
  if (!isMouse) part("carried").hidden = true;
  if (ended === "put back") ACTIONS.drop();
  // A finger hides the cell that it is over, so only a mouse sews by dropping.
  if (ended === "sew" || (ended === "take" && isMouse && cellUnder(event))) ACTIONS.place();
}

/** With nothing in hand, trying to sew says what to do. @param {PointerEvent} event @param {Cell} cell */
function pressCell(event, cell) {
  if (event.button) return;
  press = liesOn(cell) || !isHolding() ? "sew" : "set down";
  hovered = cell;
  if (isHolding()) aim(cell);
}

/** @param {PointerEvent} event @param {number} place */
function pressCard(event, place) {
  if (event.button) return;
  hovered = null;
  if (isHeld(place)) press = "put back";
  else if (choose(place)) press = "take";
}

/** A click with no count comes from a key or a screen reader. @param {HTMLElement} button @param {() => void} action */
const onKeyClick = (button, action) => button.addEventListener("click", (event) => event.detail || action());

/** As the keys do it. @param {number} place */
export function takeOrPutBack(place) {
  if (isHeld(place)) ACTIONS.drop();
  else if (choose(place)) {
    aim(MIDDLE);
    focusQuilt();
  }
}

export function listenToPointer() {
  let device = "";
  document.addEventListener("pointerdown", (event) => (device = event.pointerType), true);
  document.addEventListener("pointermove", follow);
  document.addEventListener("pointerup", release);
  document.addEventListener("pointercancel", release);
  cards.forEach((card, place) => {
    card.addEventListener("pointerdown", (event) => pressCard(event, place));
    onKeyClick(card, () => takeOrPutBack(place));
  });
  part("coming").addEventListener("click", ({ target }) => {
    const card = target instanceof Element && target.closest("button");
    if (!card) return;
    choose(Number(card.value));
    part("message").scrollIntoView({ block: "nearest" });
  });
  cellButtons.forEach((buttons, seat) => {
    part(`enlarge${seat}`).addEventListener("click", () => enlarge(seat));
    buttons.forEach((button, index) => {
      const cell = CELLS[index];
      button.addEventListener("pointerdown", (event) => pressCell(event, cell));
      onKeyClick(button, () => (isHolding() && !liesOn(cell) ? aim(cell) : ACTIONS.place()));
    });
  });
  part("board").addEventListener("contextmenu", (event) => {
    if (!table.hand.patch) return;
    event.preventDefault();
    if (device === "mouse") ACTIONS.turn();
  });
}
