// Reads and writes positions. It refuses what patchwork_ref/formats/positions.py refuses.
import { CELLS, EMPTY, SIDE, emptyCells, load, patchOf, view } from "../../../../examples/javascript/patchwork.mjs";
import { EDITIONS } from "../../data.js";
import {
  INTEGER,
  INTEGERS,
  LIKE_A_KEY,
  TEXT,
  editionNamed,
  entriesOf,
  isEqual,
  isNumber,
  isObject,
  isText,
  known,
  listOf,
  need,
  within,
} from "./json.js";

/** @import { Ruleset, State } from "../../../../examples/javascript/patchwork.mjs" */
/** @import { Fields, Json } from "./json.js" */

/** @type {Fields} */
export const RESULT = { scores: { what: "two integers", isRight: listOf(isNumber, 2) }, winner: INTEGER };
/** @type {Fields} */
export const PLAYER = {
  time: INTEGER,
  buttons: INTEGER,
  income: INTEGER,
  quilt: {
    what: "nine rows of nine characters",
    isRight: listOf((row) => isText(row) && [...row].length === SIDE, SIDE),
  },
};
/** @type {Fields} */
export const STATE = {
  turn: INTEGER,
  leather_due: { what: "true or false", isRight: (value) => typeof value === "boolean" },
  circle: INTEGERS,
  leather: INTEGERS,
  tile: INTEGER,
  players: { what: "two objects", isRight: listOf(isObject, 2) },
  ...RESULT,
};
/** @type {Fields[string]} */
export const FORMAT = { what: "1, the format that this page reads", isRight: (value) => value === 1 };
/** @type {Fields[string]} */
const PIECES = {
  what: 'a list of objects with a "move"',
  isRight: listOf((piece) => isObject(piece) && isText(piece.move)),
};

const NUMBER = "-?\\d{1,15}";
const LIST = `(${NUMBER}(\\.${NUMBER}){0,999})?`;
const HOLDINGS = [`(${NUMBER}\\.){3}[0-9a-f]{1,30}`, "the space, buttons, income and quilt, such as 12.5.1.1c07"];
/** Each part of a key: its name, its pattern, and the same in words. */
const PARTS = [
  ["ruleset", "[0-9a-f]{12}", "12 hexadecimal digits"],
  ["turn", `(turn|over)\\.0*[01]\\.${NUMBER}`, "turn or over, a player and their leather, such as turn.1.0"],
  ["players[0]", ...HOLDINGS],
  ["players[1]", ...HOLDINGS],
  ["tile", `(${NUMBER})?`, "a player, or nothing"],
  ["leather", LIST, "spaces with dots between them"],
  ["circle", LIST, "patch ids with dots between them"],
];

/** @param {unknown} value */
export function isPosition(value) {
  if (isText(value)) return LIKE_A_KEY.test(value.trim());
  const keys = isObject(value) ? entriesOf(value).map(([key]) => key) : [];
  return ["turn", "leather_due", "leather", "tile", "players"].filter((key) => keys.includes(key)).length > 1;
}

/** @param {State} state */
export function positionKey({ rules, turn, lastMover, inHand, players, tile, leather, circle }) {
  const holdings = players.map(({ time, buttons, income, quilt }) => {
    const bits = quilt.map((cell) => (cell === EMPTY ? 0 : 1)).reverse();
    return [time, buttons, income, BigInt(`0b${bits.join("")}`).toString(16)];
  });
  const status = [turn === null ? "over" : "turn", turn ?? lastMover, inHand];
  const parts = [
    [EDITIONS.find(({ name }) => name === rules.name)?.digest],
    status,
    ...holdings,
    [tile],
    leather,
    circle,
  ];
  return parts.map((part) => part.join(".")).join("/");
}

/** @param {string} part @param {number} seat */
function playerOf(part, seat) {
  const [time, buttons, income, hex] = part.split(".");
  const marks = [...BigInt(`0x${hex}`).toString(2).padStart(CELLS.length, "0")].reverse().join("");
  if (marks.length > CELLS.length) throw new Error(`"players[${seat}].quilt" has a cell beyond the 81 of a quilt`);
  const quilt = [marks.replaceAll("0", ".")];
  return { time: Number(time), buttons: Number(buttons), income: Number(income), quilt };
}

/** @param {string} key @returns {State} */
function fromKey(key) {
  const parts = key.trim().toLowerCase().split("/");
  if (parts.length !== PARTS.length) {
    throw new Error(`a position key has ${PARTS.length} parts with / between them, not ${parts.length}`);
  }
  PARTS.forEach(([field, pattern, form], place) => {
    if (new RegExp(`^${pattern}$`).test(parts[place])) return;
    throw new Error(`"${field}" is "${parts[place].slice(0, 40)}" in the key, but must be ${form}`);
  });
  const [digest, status, first, second, tile, leather, circle] = parts;
  const rules = EDITIONS.find((edition) => edition.digest === digest);
  if (!rules) throw new Error(`"ruleset" is ${digest} in the key, and the board has only the built-in editions`);
  const [word, mover, inHand] = status.split(".");
  /** @param {string} part */
  const numbers = (part) => part.split(".").filter(Boolean).map(Number);
  const state = load(rules, {
    turn: word === "over" ? null : Number(mover),
    leather_due: false,
    players: [first, second].map(playerOf),
    tile: tile ? Number(tile) : null,
    leather: numbers(leather),
    circle: numbers(circle),
  });
  return playable({ ...state, lastMover: Number(mover), inHand: Number(inHand) });
}

/** @param {Json} given @param {Ruleset} assumed */
function fromJson(given, assumed) {
  const fields = { ...STATE, ruleset: TEXT, format: { ...FORMAT, isOurs: Number.isInteger } };
  const position = need(known(given, fields), "turn", "leather_due", "circle", "leather", "tile", "players");
  const players = /** @type {Json[]} */ (position.players).map((player, seat) =>
    within(`players[${seat}]`, () => need(known(player, { ...PLAYER, pieces: PIECES }), ...Object.keys(PLAYER))),
  );
  const rules = "ruleset" in position ? editionNamed(position.ruleset) : assumed;
  const state = playable(load(rules, /** @type {any} */ ({ ...position, players })));
  const truth = view(state);
  if (truth.scores && truth.scores[0] === truth.scores[1] && ![0, 1].includes(position.winner)) {
    throw new Error(`"winner" must say who got home first, since the game is tied at ${truth.scores[0]}`);
  }
  for (const field of /** @type {const} */ (["scores", "winner"])) {
    if (isEqual(position[field] ?? truth[field], truth[field])) continue;
    const why = truth.scores ? `the scores are ${truth.scores.join(" and ")}` : "the game is not over";
    throw new Error(`"${field}" is ${JSON.stringify(position[field])}, but ${why}`);
  }
  /** @type {(string[] | undefined)[]} */
  const pieces = players.map((player) => player.pieces?.map((/** @type {Json} */ piece) => piece.move));
  return { state, pieces };
}

/** In either form. Only JSON can have `pieces`. @param {string | Json} given @param {Ruleset} assumed */
export const readPosition = (given, assumed = editionNamed("original")) =>
  isText(given) ? { state: fromKey(given), pieces: [] } : fromJson(given, assumed);

/** @param {State} state */
function* badFigures({ rules, turn, tile, players, circle, leather, inHand }) {
  const track = `the track runs from 0 to ${rules.last_space}`;
  /** @param {number} space */
  const isOff = (space) => space < 0 || space > rules.last_space;
  for (const [field, seat] of Object.entries({ turn, tile })) {
    if (![0, 1, null].includes(seat)) yield `"${field}" is ${seat}, but the players are 0 and 1`;
  }
  for (const [seat, { time, buttons, income }] of players.entries()) {
    if (isOff(time)) yield `"players[${seat}].time" is ${time}, but ${track}`;
    for (const [field, figure] of Object.entries({ buttons, income })) {
      if (figure < 0) yield `"players[${seat}].${field}" is ${figure}, but cannot be negative`;
    }
  }
  for (const [place, id] of circle.entries()) {
    if (!patchOf(rules, id)) yield `"circle" has patch ${id}, but there is no such patch`;
    if (circle.indexOf(id) < place) yield `"circle" has patch ${id} twice`;
  }
  for (const [place, space] of leather.entries()) {
    if (isOff(space)) yield `"leather" has space ${space}, but ${track}`;
    if (leather.indexOf(space) < place) yield `"leather" has space ${space} twice`;
  }
  if (inHand < 0) yield `"leather_due" counts ${inHand} pieces, but cannot be negative`;
}

/** @param {State} state */
function badTurn({ rules, turn, players, inHand }) {
  const tokens = `the tokens are on ${players[0].time} and ${players[1].time}`;
  const areHome = players.every(({ time }) => time === rules.last_space);
  if (turn === null && inHand) return '"leather_due" is true, but "turn" says that the game is over';
  if (turn === null) return areHome ? null : `"turn" says that the game is over, but ${tokens}`;
  if (inHand > emptyCells(players[turn]))
    return `"leather_due" is true, but player ${turn} has no room for the leather`;
  if (inHand) return null;
  if (areHome) return `"turn" is ${turn}, but ${tokens}, so the game is over`;
  return players[turn].time > players[1 - turn].time
    ? `"turn" is ${turn}, but ${tokens}, and the player behind moves`
    : null;
}

/** @param {State} state */
function playable(state) {
  const cause = badFigures(state).next().value ?? badTurn(state);
  if (cause) throw new Error(`the position is not playable: ${cause}`);
  return state;
}
