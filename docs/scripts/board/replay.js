// Plays a game through, and finds the first thing wrong with it.
import { moveText, newGame, refusal, step } from "../../../examples/javascript/patchwork.mjs";
import { wrongClaim } from "./claims.js";

/** @import { Move, Note, State } from "../../../examples/javascript/patchwork.mjs" */
/** @import { Claim, Game } from "./records.js" */
/** @typedef {{state: State, move?: Move, events: Note[]}} Frame A state, with the move and the events that led to it. */
/** @typedef {Note & {at: number, refused?: Move}} Fault It shows in the frame `at`. */

/** @param {Frame[]} frames @param {number} at @param {Claim} claim @returns {Fault | null} */
function faultIn(frames, at, claim) {
  // The turn began with its action. Only leather can have followed.
  let first = at;
  while (frames[first].move?.action === "leather") first--;
  const action = frames[first].move;
  const wrong = action && wrongClaim(frames[first - 1].state, action, frames[at].state, claim);
  return wrong ? { at, rule: wrong.rule, text: `After move ${at}, ${wrong.text}.` } : null;
}

/** @param {Frame[]} frames @param {Claim} result @returns {Fault | null} */
function faultInResult(frames, result) {
  const at = frames.length - 1;
  const { turn, players } = frames[at].state;
  if (turn === null) return faultIn(frames, at, result);
  if (Object.values(result).every((value) => value === undefined)) return null;
  const spaces = players.map((player) => player.time).join(" and ");
  return {
    at,
    rule: "end.both-home",
    text: `The record claims a result, but after move ${at} the tokens are on ${spaces}.`,
  };
}

/** The frames go on past a wrong claim, as far as the moves are legal. @param {Game} game */
export function replay({ rules, circle, moves, claims = [], result = {} }) {
  /** @type {Frame[]} */
  const frames = [{ state: newGame(rules, circle), events: [] }];
  /** @type {Fault | null} */
  let fault = null;
  for (const [at, move] of moves.entries()) {
    const why = refusal(frames[at].state, move);
    if (why) {
      const text = `Move ${at + 1}, ${moveText(move)}, is illegal: ${why.text}.`;
      return { frames, fault: fault ?? { at, rule: why.rule, text, refused: move } };
    }
    frames.push({ move, ...step(frames[at].state, move) });
    fault ??= faultIn(frames, at + 1, claims[at] ?? {});
  }
  return { frames, fault: fault ?? faultInResult(frames, result) };
}
