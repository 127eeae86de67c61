// What a player can do, by whatever means. Every rule is the engine's.
import { moveText, refusal, step } from "../../../examples/javascript/patchwork.mjs";
import { extend, show, switchTo } from "./games.js";
import { EMPTY_HAND, flipped, heldCells, obstacle, planned, turned } from "./hand.js";
import { notAllowed } from "./parts.js";
import { current, table } from "./table.js";
import { draw, drawAim } from "./view.js";

/** @import { Cell, Move, Note } from "../../../examples/javascript/patchwork.mjs" */

/** @param {import("./table.js").Message} message */
function say(message) {
  table.message = message;
  draw();
}

/** @param {Note} why */
const refuse = (why) => say(notAllowed(why));

/** @param {import("./hand.js").Hand} hand */
function hold(hand) {
  Object.assign(table, { hand, message: undefined, front: undefined });
  draw();
}

/** @param {Move} move */
function play(move) {
  const { frames, at } = table;
  const why = refusal(current(), move);
  if (why) return refuse(why);
  const undone = frames[at + 1]?.move;
  const line = [...frames.slice(0, at + 1), { move, ...step(current(), move) }];
  if (!undone) extend(line);
  else if (moveText(undone) === moveText(move)) show(at + 1);
  else switchTo({ frames: line, at: at + 1 });
}

export const isHolding = () => heldCells(current(), table.hand) !== null;

/** Takes up the patch at that place in the circle, and says whether it could. @param {number} place */
export function choose(place) {
  const patch = current().circle[place];
  const why = patch && obstacle(current(), patch);
  if (why) refuse(why);
  else if (patch && patch !== table.hand.patch) hold({ ...EMPTY_HAND, patch });
  return Boolean(patch && !why);
}

/** @param {Cell | null} cell */
export function aim(cell, { isSetDown } = { isSetDown: true }) {
  Object.assign(table, { hand: { ...table.hand, aim: cell, isSetDown }, message: undefined, front: undefined });
  drawAim();
}

/** @param {number} seat */
export function enlarge(seat) {
  table.front = seat;
  drawAim();
}

/** @param {number} at */
export const goTo = (at) => show(Math.max(0, Math.min(table.frames.length - 1, at)));

/** @param {() => void} action */
const withPiece = (action) => () => {
  if (current().turn === null) refuse({ rule: "end.no-more-moves", text: "the game is over" });
  else if (isHolding()) action();
  else say({ text: "Choose a patch first, or advance.", isFault: true });
};

export const ACTIONS = {
  turn: withPiece(() => hold(turned(table.hand))),
  flip: withPiece(() => hold(flipped(table.hand))),
  place: withPiece(() => {
    const move = planned(current(), table.hand);
    if (move) play(move);
    else say({ text: "Choose a cell of the quilt first.", isFault: true });
  }),
  drop: () => {
    if (!current().inHand) return hold(EMPTY_HAND);
    table.hand = EMPTY_HAND;
    refuse({ rule: "leather.at-once", text: "leather cannot be put back" });
  },
  advance: () => play({ action: "advance" }),
  start: () => goTo(0),
  undo: () => goTo(table.at - 1),
  redo: () => goTo(table.at + 1),
  end: () => goTo(Infinity),
};
