// Reads and writes game records. It refuses what patchwork_ref/formats/records.py and claims.py refuse.
import { moveText, newGame, parseMove, view } from "../../../../examples/javascript/patchwork.mjs";
import {
  INTEGER,
  INTEGERS,
  TEXT,
  editionNamed,
  entriesOf,
  isEqual,
  isObject,
  isText,
  known,
  listOf,
  need,
  valuesOf,
  within,
} from "./json.js";
import { FORMAT, PLAYER, RESULT, STATE, isPosition, readPosition } from "./positions.js";

/** @import { Move, State } from "../../../../examples/javascript/patchwork.mjs" */
/** @import { Fields, Json } from "./json.js" */
/** @import { Frame } from "./replay.js" */
/**
 * @typedef {object} Game
 * @property {State} start
 * @property {Move[]} moves
 * @property {(string[] | undefined)[]} [pieces] Each player's. It is there if the game starts from a position.
 * @property {Json[]} [claims] For the start, then for the position after each move.
 * @property {Json} [whole] What is claimed of the whole game: its result, `perft`, `requests` and `margin`.
 */

const COMMANDS = ["start", "deal", "load", "play", "moves", "undo"];
/** @param {unknown} value */
const isTextOrObject = (value) => isText(value) || isObject(value);
/** Someone's own key may have this name, with a value of another kind. @param {(value: any) => boolean} isOurs */
const ifOurs = (isOurs) => ({ what: "", isRight: isOurs, isOurs });

/** @type {Fields} */
const CLAIMS = {
  state: { what: "an object", isRight: isObject },
  legal_moves: { ...INTEGER, isOurs: Number.isInteger },
  legal: ifOurs(listOf(isTextOrObject)),
  illegal: ifOurs(listOf(isTextOrObject)),
};
/** @type {Fields} */
const MOVE = { ...CLAIMS, move: TEXT };
/** @type {Fields} */
const REQUEST = {
  ...MOVE,
  rule: TEXT,
  cmd: { what: `one of ${COMMANDS.join(", ")}`, isRight: (value) => COMMANDS.includes(value) },
};
/** @type {Fields} */
const FROM_SETUP = {
  format: FORMAT,
  ruleset: TEXT,
  circle: INTEGERS,
  setup: ifOurs(isObject),
  moves: { what: "a list of moves", isRight: listOf(isTextOrObject) },
  requests: ifOurs(listOf((item) => isObject(item) && "cmd" in item)),
  perft: {
    what: "a count for each depth",
    isRight: (value) => Object.entries(value).every(([depth, n]) => /^\d\d?$/.test(depth) && Number.isInteger(n)),
    isOurs: isObject,
  },
  ...RESULT,
};
/** @type {Fields} */
const FROM_POSITION = {
  ...FROM_SETUP,
  start: { what: "a position", isRight: isTextOrObject },
  margin: { ...INTEGER, isOurs: Number.isInteger },
};
const KEYS = ["pieces", ...[FROM_POSITION, REQUEST, STATE, PLAYER].flatMap(Object.keys)];

/** @param {string} key */
function homeOf(key) {
  if (Object.hasOwn(STATE, key)) return "in a move's state";
  if (Object.hasOwn(PLAYER, key)) return "in each of the players of a move's state";
  return key === "state" ? "beside a move" : null;
}

/** @param {unknown} value */
const isFigure = (value) => Number.isInteger(value) || typeof value === "boolean";

/**
 * Someone's own key may share a name with ours, such as `time` for a clock.
 * @param {string} key @param {unknown} value @returns {boolean}
 */
function looksLikeAClaim(key, value) {
  if (key === "state") return isObject(value) && Object.keys(value).some((name) => homeOf(name.trim().toLowerCase()));
  if (key === "players") return Array.isArray(value) && value.some((item) => looksLikeAClaim("state", item));
  if (key === "quilt") return Array.isArray(value);
  if (key === "time") return listOf(isFigure, 2)(value);
  return [value].flat().every(isFigure);
}

/** As `known`, and refuses a part of a state that stands where nothing would read it. @param {Json} object @param {Fields} fields */
function inTheirPlaces(object, fields) {
  for (const [key, value] of entriesOf(object)) {
    const isClaim = looksLikeAClaim(key, value) || (key === "time" && "turn" in fields && isFigure(value));
    if (homeOf(key) && !Object.hasOwn(fields, key) && isClaim) {
      throw new Error(`"${key}" would not be checked here; it belongs ${homeOf(key)}`);
    }
  }
  return known(object, fields);
}

/** @param {Json} given */
function readState(given) {
  const players = { what: "a list of objects", isRight: listOf((player) => player === null || isObject(player)) };
  const state = inTheirPlaces(given, { ...STATE, players });
  state.players = state.players?.map((/** @type {Json | null} */ player) => inTheirPlaces(player ?? {}, PLAYER));
  if (!state.players?.some((/** @type {Json} */ player) => Object.keys(player).length)) delete state.players;
  else if (state.players.length !== 2) throw new Error('"players" must be two objects');
  if (!Object.keys(state).length && Object.values(given).some((value) => value !== null)) {
    throw new Error('its "state" has no field that we know, such as "turn" or "players"');
  }
  return state;
}

/** @param {Json} claims @returns {Json} */
const readClaims = (claims) => ({
  ...claims,
  state: claims.state && readState(claims.state),
  illegal: claims.illegal?.map((/** @type {string | Json} */ item) =>
    isText(item) ? { move: item } : need(known(item, { move: TEXT, rule: TEXT }), "move"),
  ),
});

/** @param {Json} record */
function readStart({ ruleset, circle, start }) {
  const rules = editionNamed(ruleset ?? "original");
  if (start === undefined && !circle) throw new Error('it needs "circle", or "start" in its place');
  if (start === undefined) return { start: newGame(rules, circle) };
  const { state, pieces } = within('"start"', () => readPosition(start, rules));
  if (ruleset && state.rules !== rules)
    throw new Error(`"ruleset" is ${rules.name}, but that of "start" is ${state.rules.name}`);
  if (circle && !isEqual(circle, state.circle))
    throw new Error('"circle" is not that of "start"; a record needs only one of the two');
  return { start: state, pieces };
}

/** A position reads as a record that starts there and has no moves. @param {any} value @returns {Game} */
function readGame(value) {
  const given = Object.fromEntries(isObject(value) ? entriesOf(value) : []);
  if (isPosition(value) && !("moves" in given)) {
    const { state, pieces } = readPosition(value);
    return { start: state, pieces, moves: [] };
  }
  if (!isObject(value)) throw new Error("a record is a JSON object, and a position is one or a key");
  // In a game from setup, `start` is someone's own key, such as the hour at which it began.
  const isFromSetup = "circle" in given && !isPosition(given.start);
  const record = need(inTheirPlaces(value, isFromSetup ? FROM_SETUP : FROM_POSITION), "moves");
  const read = /** @type {(string | Json)[]} */ (record.moves).map((item, index) =>
    within(`move ${index + 1}`, () => {
      const claims = isText(item) ? { move: item } : readClaims(need(inTheirPlaces(item, MOVE), "move"));
      return { claims, move: parseMove(claims.move) };
    }),
  );
  const requests = /** @type {Json[]} */ (record.requests ?? []).map((item, index) =>
    within(`request ${index + 1}`, () => readClaims(need(inTheirPlaces(item, REQUEST), "cmd"))),
  );
  const setup = within('"setup"', () => readClaims(known(record.setup ?? {}, CLAIMS)));
  return {
    ...readStart(record),
    moves: read.map(({ move }) => move),
    claims: [setup, ...read.map(({ claims }) => claims)],
    whole: { ...record, requests },
  };
}

/** Each game of the text, with a text that holds it alone. @param {string} pasted */
export function readRecords(pasted) {
  const values = valuesOf(pasted, KEYS);
  if (!values.length) throw new Error("it holds no games");
  if (values.length === 1) return [{ game: readGame(values[0]), text: pasted.trim() }];
  return values.map((value, index) => ({
    game: within(`game ${index + 1}`, () => readGame(value)),
    text: JSON.stringify(value),
  }));
}

/** @param {Frame[]} frames */
export function recordOf(frames) {
  const { state, isPosition } = frames[0];
  const { scores, winner } = view(frames[frames.length - 1].state);
  const moves = frames.flatMap(({ move }) => (move ? [moveText(move)] : []));
  const beginning = isPosition ? { start: view(state) } : { circle: state.circle };
  return { format: 1, ruleset: state.rules.name, ...beginning, moves, ...(scores && { scores, winner }) };
}
