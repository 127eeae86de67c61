// Whether a playable position is well formed, by the laws of patchwork_ref/formats/positions.py.
import {
  CELLS,
  EMPTY,
  cellName,
  emptyCells,
  formsPatch,
  indexOf,
  onQuilt,
  parseMove,
  squareOn,
} from "../../../../examples/javascript/patchwork.mjs";
import { isEqual } from "./json.js";

/** @import { Note, State } from "../../../../examples/javascript/patchwork.mjs" */

/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
/** @param {State} state */
const bought = ({ rules, circle }) => rules.patches.filter(({ id }) => !circle.includes(id));
/** @param {string} law @param {string} rule @param {string} reason @returns {Note} */
const broken = (law, rule, reason) => ({ rule, text: `it breaks the law of ${law}: ${reason}` });

/** @param {State} state */
function* conservation(state) {
  const { rules, players, leather, inHand, tile } = state;
  const front = Math.max(...players.map(({ time }) => time));
  const ahead = rules.leather.filter((space) => space > front);
  if (!isEqual(leather, ahead)) {
    const reason = `the leading token is on ${front}, so "leather" is [${ahead}], not [${leather}]`;
    yield broken("leather", "leather.spaces", reason);
  }
  const taken = rules.leather.length - leather.length;
  if (inHand > taken)
    yield broken("leather", "leather.only-when-due", `${inHand} is in hand, but ${taken} left the track`);

  const area = sum(bought(state).map(({ shape }) => shape.join("").replaceAll(".", "").length));
  const covered = sum(players.map((player) => CELLS.length - emptyCells(player)));
  const most = area + taken - inHand;
  // A player with a full quilt discards leather.
  const least = players.some((player) => !emptyCells(player)) ? area : most;
  if (covered < least || covered > most) {
    const reason = `the quilts cover ${covered} cells, but what has left the circle and the track covers ${most}`;
    yield broken("cells", "place.named-cells", reason);
  }

  const [held, earned] = [players, bought(state)].map((all) => sum(all.map(({ income }) => income)));
  if (held !== earned) {
    const reason = `the incomes make ${held}, but the patches that have left the circle give ${earned}`;
    yield broken("income", "patch.income", reason);
  }

  const square = `${rules.tile_side}×${rules.tile_side} square`;
  const seats = [0, 1].filter((seat) => squareOn(players[seat].quilt, rules.tile_side));
  if (tile === null && seats.length) {
    yield broken("the tile", "tile.award", `player ${seats[0]} has covered a ${square}, but nobody holds the tile`);
  }
  if (tile !== null && !seats.includes(tile)) {
    yield broken("the tile", "tile.complete", `player ${tile} holds the tile, but has covered no ${square}`);
  }
}

/** A player's pieces must make their quilt and their income. @param {State} state @param {(string[] | undefined)[]} pieces */
function* sewing(state, pieces) {
  let unsewn = bought(state);
  for (const [seat, texts] of pieces.entries()) {
    if (!texts) continue;
    const [field, player, covered] = [`"players[${seat}].pieces"`, state.players[seat], new Set()];
    let income = 0;
    for (const [place, { action, patch: id, cells = [] }] of texts.map(parseMove).entries()) {
      const patch = action === "buy" ? unsewn.find((other) => other.id === id) : undefined;
      if (action === "buy" && !patch) {
        yield broken(
          "pieces",
          "buy.patch-leaves",
          `${field} has patch ${id}, which is in the circle, sewn twice or unknown`,
        );
      }
      const hasItsShape = patch ? formsPatch(patch, cells) : cells.length === 1;
      if (!hasItsShape || cells.some((cell) => !onQuilt(cell) || covered.has(indexOf(cell)))) {
        yield broken("pieces", "place.named-cells", `${field} has "${texts[place]}", which does not fit`);
      }
      for (const cell of cells) covered.add(indexOf(cell));
      unsewn = unsewn.filter((other) => other !== patch);
      income += patch?.income ?? 0;
    }
    const differing = CELLS.filter((_, index) => covered.has(index) === (player.quilt[index] === EMPTY));
    if (differing.length) {
      yield broken(
        "pieces",
        "place.named-cells",
        `${field} and the quilt differ on ${differing.map(cellName).join(" ")}`,
      );
    }
    if (income !== player.income) {
      yield broken("pieces", "patch.income", `${field} give an income of ${income}, not ${player.income}`);
    }
  }
}

/** The first that it breaks. @param {State} state @param {(string[] | undefined)[]} pieces @returns {Note | null} */
export const brokenLaw = (state, pieces) =>
  conservation(state).next().value ?? sewing(state, pieces).next().value ?? null;
