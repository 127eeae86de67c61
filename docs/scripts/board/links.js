// A game as the part of an address after "#". Links that were ever made must keep working.
import { newGame, parseMove } from "../../../examples/javascript/patchwork.mjs";
import { ENDGAMES, EXAMPLES } from "../data.js";
import { LIKE_A_KEY, editionNamed, within } from "./checking/json.js";
import { positionKey, readPosition } from "./checking/positions.js";
import { readRecords, recordOf } from "./checking/records.js";
import { replay } from "./checking/replay.js";

/** @import { Move } from "../../../examples/javascript/patchwork.mjs" */
/** @import { Frame } from "./checking/replay.js" */
/** @import { Opened } from "./table.js" */

/** The link of a game begins with that of its first moves. @param {Frame[]} frames */
export function gameLink(frames) {
  const { state, isPosition } = frames[0];
  const start = isPosition
    ? `position=${positionKey(state)}`
    : `edition=${state.rules.name}&circle=${state.circle.join(".")}`;
  return `#${start}&moves=${recordOf(frames).moves.join(".").replaceAll(" ", "-")}`;
}

/** @param {Frame[]} frames @param {number} at */
export const linkOf = (frames, at) => `${gameLink(frames)}&at=${at}`;

/** @param {string} name @returns {Opened} */
export function openExample(name) {
  const example = EXAMPLES.find((other) => other.name === name);
  if (!example) throw new Error(`there is no example "${name.slice(0, 80)}"`);
  const { ruleset, circle, moves, at, refused, caption, rule, seat } = example;
  const { frames } = replay({ start: newGame(editionNamed(ruleset), circle), moves: moves.map(parseMove) });
  const verdict = { text: caption, rule, at, seat, refused: refused ? parseMove(refused) : undefined };
  return { frames, at, verdict, isDisposable: true };
}

/** @param {string} name @returns {Opened} */
export function openEndgame(name) {
  const endgame = ENDGAMES.find((other) => other.name === name);
  if (!endgame) throw new Error(`there is no solved endgame "${name.slice(0, 80)}"`);
  const { state, pieces } = readPosition(endgame.key);
  const { frames } = replay({ start: state, pieces, moves: endgame.moves.map(parseMove) });
  const text = `With best play from the start of ${name}, ${endgame.result}. Redo steps through one best line.`;
  return { frames, at: 0, verdict: { text, at: 0 }, isDisposable: true };
}

/** @param {URLSearchParams} link @param {string} name */
const list = (link, name) => (link.get(name) ?? "").split(".").filter(Boolean);

/** @param {URLSearchParams} link */
function startOf(link) {
  const position = link.get("position");
  if (position !== null) {
    const { start, pieces } = readRecords(position)[0].game;
    return { start, pieces };
  }
  if (!link.has("circle")) throw new Error("it names no circle of patches, and no position");
  return { start: newGame(editionNamed(link.get("edition") ?? "original"), list(link, "circle").map(Number)) };
}

/** A link that was cut short in its moves opens as far as it goes. @param {URLSearchParams} link @returns {Opened} */
function openGame(link) {
  /** @type {Move[]} */
  const moves = [];
  let problem = "";
  try {
    for (const text of list(link, "moves"))
      moves.push(within(`move ${moves.length + 1}`, () => parseMove(text.replaceAll("-", " "))));
  } catch (error) {
    problem = `${/** @type {Error} */ (error).message}.`;
  }
  const { frames, fault } = replay({ ...startOf(link), moves });
  const [last, at] = [frames.length - 1, link.get("at")];
  if (last < moves.length) problem = fault?.refused ? fault.text : `move ${last + 1} is illegal.`;
  if (at !== null && !(/^\d+$/.test(at) && Number(at) <= last))
    problem ||= `it has no move "${at.slice(0, 20)}" to show.`;
  if (!problem) return { frames, at: Number(at ?? last), verdict: fault ? { ...fault, isFault: true } : undefined };
  return {
    frames,
    at: last,
    verdict: { ...fault, text: `That link can be read only in part: ${problem}`, isFault: true },
  };
}

/** A position's key may stand alone. @param {string} hash @returns {Opened} */
export function openLink(hash) {
  const text = hash.slice(1);
  const link = new URLSearchParams(LIKE_A_KEY.test(text) ? `position=${text}` : text);
  if (link.has("endgame")) return openEndgame(link.get("endgame") ?? "");
  return link.has("example") ? openExample(link.get("example") ?? "") : openGame(link);
}
