// What a player can do, by whatever means. Every rule is the engine's.
import { moveText, offer, refusal, step } from "../../../examples/javascript/patchwork.mjs";
import { show, switchTo } from "./games.js";
import { EMPTY_HAND, flipped, heldCells, obstacle, planned, turned } from "./hand.js";
import { notAllowed } from "./parts.js";
import { current, table } from "./table.js";
import { draw, drawQuilts } from "./view.js";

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
  Object.assign(table, { hand, message: undefined });
  draw();
}

/** @param {Move} move */
function play(move) {
  const { frames, at, verdict } = table;
  const why = refusal(current(), move);
  if (why) return refuse(why);
  const undone = frames[at + 1]?.move;
  const line = [...frames.slice(0, at + 1), { move, ...step(current(), move) }];
  if (!undone) show(line, at + 1);
  else if (moveText(undone) === moveText(move)) show(frames, at + 1);
  else switchTo({ frames: line, at: at + 1, verdict });
}

export const isHolding = () => heldCells(current(), table.hand) !== null;

/** Takes up a patch of the offer, and says whether it could. @param {number} place */
export function choose(place) {
  const patch = offer(current())[place];
  const why = patch && obstacle(current(), patch);
  if (why) refuse(why);
  else if (patch && patch !== table.hand.patch) hold({ ...EMPTY_HAND, patch });
  return Boolean(patch && !why);
}

/** @param {Cell | null} cell */
export function aim(cell) {
  table.hand = { ...table.hand, aim: cell };
  drawQuilts();
}

/** @param {number} at */
export const goTo = (at) => show(table.frames, Math.max(0, Math.min(table.frames.length - 1, at)));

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
  drop: () => hold(EMPTY_HAND),
  advance: () => play({ action: "advance" }),
  start: () => goTo(0),
  undo: () => goTo(table.at - 1),
  redo: () => goTo(table.at + 1),
  end: () => goTo(Infinity),
};
