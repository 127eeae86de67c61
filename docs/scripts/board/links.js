// A game as the part of an address after "#". Links that were ever made must keep working.
import { parseMove } from "../../../examples/javascript/patchwork.mjs";
import { EXAMPLES } from "../data.js";
import { editionNamed, recordOf, within } from "./records.js";
import { replay } from "./replay.js";

/** @import { Move } from "../../../examples/javascript/patchwork.mjs" */
/** @import { Frame } from "./replay.js" */
/**
 * What is said of a whole game, and stays in view. It may be about the frame `at`, or a move refused there.
 * @typedef {{text: string, rule?: string, isFault?: boolean, at?: number, refused?: Move, link?: string}} Verdict
 * @typedef {{frames: Frame[], at: number, verdict?: Verdict}} Opened
 */

/** The link of a game begins with that of its first moves. @param {Frame[]} frames */
export function gameLink(frames) {
  const { ruleset, circle, moves } = recordOf(frames);
  const parts = { edition: ruleset, circle: circle.join("."), moves: moves.join(".").replaceAll(" ", "-") };
  return `#${new URLSearchParams(parts)}`;
}

/** @param {Frame[]} frames @param {number} at */
export const linkOf = (frames, at) => `${gameLink(frames)}&at=${at}`;

/** @param {string} name @returns {Opened} */
export function openExample(name) {
  const example = EXAMPLES.find((other) => other.name === name);
  if (!example) throw new Error(`there is no example "${name.slice(0, 80)}"`);
  const { ruleset, circle, moves, at, refused, caption, rule } = example;
  const { frames } = replay({ rules: editionNamed(ruleset), circle, moves: moves.map(parseMove) });
  return { frames, at, verdict: { text: caption, rule, at, refused: refused ? parseMove(refused) : undefined } };
}

/** A link that was cut short in its moves opens as far as it goes. @param {URLSearchParams} link @returns {Opened} */
function openGame(link) {
  /** @param {string} name */
  const list = (name) => (link.get(name) ?? "").split(".").filter(Boolean);
  /** @type {Move[]} */
  const moves = [];
  let problem = "";
  try {
    for (const text of list("moves"))
      moves.push(within(`move ${moves.length + 1}`, () => parseMove(text.replaceAll("-", " "))));
  } catch (error) {
    problem = `${/** @type {Error} */ (error).message}.`;
  }
  const { frames, fault } = replay({
    rules: editionNamed(link.get("edition") ?? "original"),
    circle: list("circle").map(Number),
    moves,
  });
  const [last, at] = [frames.length - 1, link.get("at")];
  if (at !== null && !(/^\d+$/.test(at) && Number(at) <= last))
    problem ||= `it has no move "${at.slice(0, 20)}" to show.`;
  if (!fault && !problem) return { frames, at: Number(at ?? last) };
  return {
    frames,
    at: last,
    verdict: { ...fault, text: `That link can be read only in part: ${fault?.text ?? problem}`, isFault: true },
  };
}

/** @param {string} hash @returns {Opened} */
export function openLink(hash) {
  const link = new URLSearchParams(hash.slice(1));
  if (link.has("example")) return openExample(link.get("example") ?? "");
  if (!link.has("circle")) throw new Error("it names no circle of patches");
  return openGame(link);
}
