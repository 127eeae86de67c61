// Reads and writes game records. It refuses what patchwork_ref/formats/records.py and claims.py refuse.
import { SIDE, moveText, newGame, parseMove, view } from "../../../examples/javascript/patchwork.mjs";
import { EDITIONS } from "../data.js";

/** @import { Move, Ruleset } from "../../../examples/javascript/patchwork.mjs" */
/** @import { Frame } from "./replay.js" */
/** @typedef {Record<string, any>} Claim Any fields of a state. */
/** @typedef {{rules: Ruleset, circle: number[], moves: Move[], claims?: (Claim | undefined)[], result?: Claim}} Game */
/** @typedef {Record<string, [string, (value: any) => boolean]>} Fields What each key must be, in words and as a test. */

const MAX_RECORD = 1_000_000;

const isInteger = Number.isInteger;
/** @param {unknown} value @returns {value is Record<string, any>} */
const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
/** @param {unknown} value */
const isText = (value) => typeof value === "string";
/** @param {(item: any) => boolean} isItem @param {number} [length] @returns {(value: unknown) => boolean} */
const listOf = (isItem, length) => (value) =>
  Array.isArray(value) && value.every(isItem) && value.length === (length ?? value.length);

/** @type {Fields[string]} */
const INTEGER = ["an integer", isInteger];
/** @type {Fields[string]} */
const INTEGERS = ["a list of integers", listOf(isInteger)];
/** @type {Fields} */
const RESULT = { scores: ["two integers", listOf(isInteger, 2)], winner: INTEGER };
/** @type {Fields} */
const PLAYER = {
  time: INTEGER,
  buttons: INTEGER,
  income: INTEGER,
  quilt: ["nine rows of nine characters", listOf((row) => isText(row) && [...row].length === SIDE, SIDE)],
};
/** @type {Fields} */
const STATE = {
  turn: INTEGER,
  leather_due: ["true or false", (value) => typeof value === "boolean"],
  circle: INTEGERS,
  leather: INTEGERS,
  tile: INTEGER,
  players: ["two objects", listOf((player) => player === null || isObject(player), 2)],
  ...RESULT,
};
/** @type {Fields} */
const MOVE = { move: ["text", isText], state: ["an object", isObject] };
/** @type {Fields} */
const RECORD = {
  format: ["1, the format that this page reads", (value) => value === 1],
  ruleset: ["text", isText],
  circle: INTEGERS,
  moves: ["a list of moves", listOf((item) => isText(item) || isObject(item))],
  ...RESULT,
};
// Null is a claim for these. For any other key it is as if the key were left out.
const NULLABLE = ["turn", "tile", "scores", "winner"];

/** Runs `work`, and names the place in any error. @template T @param {string} place @param {() => T} work */
export function within(place, work) {
  try {
    return work();
  } catch (error) {
    throw new Error(`${place}: ${/** @type {Error} */ (error).message}`);
  }
}

/** @param {string} name */
export function editionNamed(name) {
  const rules = EDITIONS.find((edition) => edition.name === name.trim().toLowerCase());
  if (!rules) throw new Error(`there is no edition "${name.slice(0, 80)}"`);
  return rules;
}

// JSON.parse keeps only the last of two equal keys, so `parse` gives each a number, and `spelt` takes it off.
/** @param {string} key */
const spelt = (key) => key.replace(/ \d+$/, "");
/** @param {string} key */
const plain = (key) => spelt(key).trim().toLowerCase();

/** @param {string} text @returns {unknown} */
function parse(text) {
  // As it stands first, so that an error names the true position.
  JSON.parse(text);
  return JSON.parse(
    text.replace(/"((?:[^"\\]|\\.)*)"(\s*:)?/g, (all, key, colon, at) => (colon ? `"${key} ${at}":` : all)),
  );
}

/** @param {string} key */
function homeOf(key) {
  if (Object.hasOwn(STATE, key)) return "in a move's state";
  if (Object.hasOwn(PLAYER, key)) return "in each of the players of a move's state";
  return key === "state" ? "beside a move" : null;
}

/**
 * Someone's own key may share a name with ours, such as `time` for a clock.
 * @param {string} key @param {unknown} value @returns {boolean}
 */
function looksLikeAClaim(key, value) {
  if (key === "state") return isObject(value) && Object.keys(value).some((name) => homeOf(plain(name)));
  if (key === "players") return Array.isArray(value) && value.some((item) => looksLikeAClaim("state", item));
  if (key === "quilt") return Array.isArray(value);
  if (key === "time") return listOf(isInteger, 2)(value);
  return [value].flat().every((item) => isInteger(item) || typeof item === "boolean");
}

/** The known keys of an object, each of the right type. @param {Record<string, any>} object @param {Fields} fields */
function known(object, fields) {
  /** @type {Claim} */
  const found = {};
  for (const [given, value] of Object.entries(object)) {
    const key = plain(given);
    const isPersonsName = key === "winner" && spelt(given) !== key && isText(value) && !/^\s*\d+\s*$/.test(value);
    if ((value === null && !NULLABLE.includes(key)) || isPersonsName) continue;
    if (Object.hasOwn(fields, key)) {
      const [what, isRight] = fields[key];
      if (value !== null && !isRight(value)) throw new Error(`"${key}" must be ${what}`);
      if (key in found && JSON.stringify(found[key]) !== JSON.stringify(value))
        throw new Error(`"${key}" is there twice, with different values`);
      found[key] = value;
    } else if (homeOf(key) && (looksLikeAClaim(key, value) || (fields === STATE && isInteger(value)))) {
      throw new Error(`"${key}" would not be checked here; it belongs ${homeOf(key)}`);
    }
  }
  return found;
}

/** @param {Record<string, any>} given */
function readState(given) {
  const { players = [], ...state } = known(given, STATE);
  /** @type {Claim[]} */
  const read = players.map((/** @type {Claim | null} */ player) => known(player ?? {}, PLAYER));
  const saysNothing = [state, ...read].every((part) => !Object.keys(part).length);
  if (saysNothing && Object.values(given).some((value) => value !== null)) {
    throw new Error('its "state" has no field that we know, such as "turn" or "players"');
  }
  return { ...state, players: read };
}

/** @param {string | Record<string, any>} item */
function readMove(item) {
  const { move, state } = isText(item) ? { move: item, state: undefined } : known(item, MOVE);
  if (move === undefined) throw new Error('it needs a "move"');
  return { move: parseMove(move), claim: state && readState(state) };
}

/** @param {unknown} value @returns {Game} */
function readGame(value) {
  if (!isObject(value)) throw new Error("a record is a JSON object");
  const { ruleset = "original", circle, moves, scores, winner } = known(value, RECORD);
  if (!circle || !moves) throw new Error('a record needs "circle" and "moves"');
  const rules = editionNamed(ruleset);
  // It refuses a circle that is no setup.
  newGame(rules, circle);
  const read = /** @type {any[]} */ (moves).map((item, index) => within(`move ${index + 1}`, () => readMove(item)));
  const result = { scores: scores ?? undefined, winner: winner ?? undefined };
  return { rules, circle, moves: read.map(({ move }) => move), claims: read.map(({ claim }) => claim), result };
}

/** One record, an array of them, or JSON Lines. @param {string} pasted */
export function readRecords(pasted) {
  const text = pasted.trim();
  if (text.length > MAX_RECORD) throw new Error("it is over the limit of 1,000,000 characters");
  const values = within("it is not JSON", () =>
    text
      .split(/(?<=\})\s*\n\s*(?=\{)/)
      .filter(Boolean)
      .flatMap(parse),
  );
  if (!values.length) throw new Error("it holds no games");
  return values.map((value, index) =>
    values.length > 1 ? within(`game ${index + 1}`, () => readGame(value)) : readGame(value),
  );
}

/** @param {Frame[]} frames */
export function recordOf(frames) {
  const { rules, circle } = frames[0].state;
  const { scores, winner } = view(frames[frames.length - 1].state);
  const moves = frames.flatMap(({ move }) => (move ? [moveText(move)] : []));
  return { format: 1, ruleset: rules.name, circle, moves, ...(scores && { scores, winner }) };
}
