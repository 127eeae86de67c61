// Checks what a record says of the moves in a position, and names the rules that patchwork_ref/conformance/verify.py does.
import {
  SIDE,
  counted,
  figure,
  inCorner,
  legalMoves,
  moveText,
  parseMove,
  patchOf,
  placements,
  refusal,
  shifted,
  step,
} from "../../../../examples/javascript/patchwork.mjs";
import { TITLES } from "../../data.js";
import { isNumber, isText, listOf } from "./json.js";

/** @import { Cell, Move, Note, State } from "../../../../examples/javascript/patchwork.mjs" */
/** @import { Json } from "./json.js" */

const SHOWN = 5;

/** A move in parts, in our notation. @param {State} state @param {Json} parts */
function assembled({ rules, circle }, { action, patch: named, offer, cells: given, row, column, flip, turns }) {
  const areRight =
    [offer, row, column, turns].every((part) => isNumber(part ?? 0)) &&
    listOf(listOf(isNumber, 2))(given ?? []) &&
    typeof (flip ?? false) === "boolean";
  if (!areRight) throw new Error('a move of "legal" has a part of the wrong type');
  if (action === "advance") return action;
  // No patch has the id 0.
  const patch = patchOf(rules, Number(named ?? circle[offer]));
  const lying = action === "buy" && patch ? figure(patch, Boolean(flip), (((turns ?? 0) % 4) + 4) % 4) : [[0, 0]];
  const placed = isNumber(row) && isNumber(column) ? shifted(/** @type {Cell[]} */ (lying), [row, column]) : [];
  if (action === "buy" && (named ?? offer ?? null) === null)
    throw new Error('a move of "legal" needs "patch" or "offer"');
  // The notation ends at these, and any cell beyond them is just as far off the quilt.
  const cells = /** @type {Cell[]} */ (given?.length ? given : placed).map(
    ([r, c]) => /** @type {Cell} */ ([Math.min(Math.max(r, -1), 99), c >= 0 && c < 26 ? c : 25]),
  );
  return moveText({ action, patch: patch?.id ?? 0, cells });
}

/** The plainest rule that allows the first of these legal moves, and the others with its patch. @param {State} state @param {Move[]} missing */
function ruleAllowing(state, missing) {
  const patch = patchOf(state.rules, missing[0].patch);
  if (!patch) return missing[0].action === "advance" ? "advance.always-allowed" : "leather.one-cell";
  const lacking = missing.filter((move) => move.patch === patch.id);
  const texts = new Set(lacking.map(moveText));
  const present = placements(state, patch.id).filter((move) => !texts.has(moveText(move)));
  if (!present.length) {
    return patch.cost === state.players[state.turn ?? 0].buttons ? "buy.exact-price" : "buy.next-three";
  }
  const [lackingWays, presentWays] = [lacking, present].map((moves) =>
    moves.map(({ cells = [] }) => String(inCorner(cells))),
  );
  const front = [0, 1, 2, 3].map((turns) => String(figure(patch, false, turns)));
  /** @param {string} way */
  const isFront = (way) => front.includes(way);
  const face = isFront(presentWays[0]);
  if (presentWays.every((way) => isFront(way) === face) && lackingWays.every((way) => isFront(way) !== face)) {
    return "place.reflect";
  }
  if (!lackingWays.some((way) => presentWays.includes(way))) return "place.rotate";
  const areOnEdges = lacking.every(({ cells = [] }) => cells.flat().some((n) => n === 0 || n === SIDE - 1));
  return areOnEdges ? "place.edges" : "place.anywhere";
}

/** @param {State} state @param {(string | Json)[]} items @returns {Note | null} */
export function wrongList(state, items) {
  const listed = items.map((item) => parseMove(isText(item) ? item : assembled(state, item)));
  for (const move of listed) {
    const why = refusal(state, move);
    if (why) return { rule: why.rule, text: `"legal" has ${moveText(move)}, which is illegal: ${why.text}` };
  }
  const texts = new Set(listed.map(moveText));
  const missing = legalMoves(state).filter((move) => !texts.has(moveText(move)));
  if (!missing.length) return null;
  const some = missing.slice(0, SHOWN).map(moveText).join(", ");
  return {
    rule: ruleAllowing(state, missing),
    text: `"legal" lacks ${counted(missing.length, "legal move")}, such as ${some}`,
  };
}

/** @param {State} state @param {string} what @param {number} right @param {number} said @returns {Note | null} */
export function wrongCount(state, what, right, said) {
  if (said === right) return null;
  const plainest = state.inHand ? "leather.one-cell" : "place.anywhere";
  const rule = state.turn === null ? "end.no-more-moves" : plainest;
  return { rule, text: `the record gives ${what} as ${said}, and the rules give ${right}` };
}

/** @param {State} state @param {{move: string, rule?: string}} claim @returns {Note | null} */
export function wrongRefusal(state, { move: text, rule }) {
  const move = parseMove(text);
  const why = refusal(state, move);
  if (!why) {
    const named = rule && Object.hasOwn(TITLES, rule) ? rule : ruleAllowing(state, [move]);
    return { rule: named, text: `${moveText(move)} is said to be illegal, but it is legal` };
  }
  const fitsNowhere = why.rule === "place.no-overlap" && !placements(state, move.patch ?? 0).length;
  if (rule === undefined || rule === why.rule || (rule === "buy.must-fit" && fitsNowhere)) return null;
  return { rule: why.rule, text: `${moveText(move)} is illegal under another rule than is said: ${why.text}` };
}

/** NaN if the deadline passes. @param {State} state @param {number} depth @param {number} deadline @returns {number} */
export function perft(state, depth, deadline) {
  if (!depth) return 1;
  const moves = legalMoves(state);
  if (depth === 1) return moves.length;
  let total = 0;
  for (const move of moves) {
    if (Date.now() > deadline) return NaN;
    total += perft(step(state, move).state, depth - 1, deadline);
  }
  return total;
}
