// The piece in hand, and the move that it would make.
import { SIDE, figure, patchOf, placements, refusal, shifted } from "../../../examples/javascript/patchwork.mjs";

/** @import { Cell, Move, Note, State } from "../../../examples/javascript/patchwork.mjs" */
/**
 * `aim` is null until a cell is chosen. A piece that `isSetDown` there no longer follows the mouse.
 * @typedef {{patch?: number, flip: boolean, turns: number, aim: Cell | null, isSetDown: boolean}} Hand
 */

/** @type {Hand} */
export const EMPTY_HAND = { flip: false, turns: 0, aim: null, isSetDown: false };

/** @param {Hand} hand @returns {Hand} */
export const turned = (hand) => ({ ...hand, turns: (hand.turns + 1) % 4 });

/** What is seen is mirrored left to right, however it has been turned. @param {Hand} hand @returns {Hand} */
export const flipped = (hand) => ({ ...hand, flip: !hand.flip, turns: (4 - hand.turns) % 4 });

/**
 * The cells of the patch or the leather in hand, as it lies.
 * @param {State} state @param {Hand} hand @returns {Cell[] | null}
 */
export function heldCells(state, hand) {
  const patch = patchOf(state.rules, hand.patch);
  if (patch) return figure(patch, hand.flip, hand.turns);
  return state.inHand ? [[0, 0]] : null;
}

/** How many rows and columns. @param {Cell[]} cells */
export const extent = (cells) => [0, 1].map((axis) => Math.max(...cells.map((cell) => cell[axis])) + 1);

/** A piece is held by the cell nearest its middle. @param {Cell[]} cells */
export function grip(cells) {
  const [rows, columns] = extent(cells);
  /** @param {Cell} cell */
  const distance = ([row, column]) => Math.hypot(row - (rows - 1) / 2, column - (columns - 1) / 2);
  return cells.reduce((nearest, cell) => (distance(cell) < distance(nearest) ? cell : nearest));
}

/** The piece stops at the quilt's edge. @param {State} state @param {Hand} hand @returns {Move | null} */
export function planned(state, hand) {
  const [cells, aim] = [heldCells(state, hand), hand.aim];
  if (!cells || !aim) return null;
  const [top, left] = extent(cells).map((size, axis) =>
    Math.max(0, Math.min(SIDE - size, aim[axis] - grip(cells)[axis])),
  );
  return { action: hand.patch ? "buy" : "leather", patch: hand.patch, cells: shifted(cells, [top, left]) };
}

/**
 * Why a patch cannot be bought, wherever it is put.
 * @param {State} state @param {number} patch @returns {Note | null}
 */
export function obstacle(state, patch) {
  const why = refusal(state, { action: "buy", patch, cells: [[0, 0]] });
  if (why && !why.rule.startsWith("place.")) return why;
  if (placements(state, patch).length) return null;
  return { rule: "buy.must-fit", text: `patch ${patch} fits nowhere on this quilt` };
}
