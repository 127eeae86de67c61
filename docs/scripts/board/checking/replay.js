// Plays a game through, and finds the first thing wrong with it, in the order that `verify` does.
import { legalMoves, moveText, parseMove, refusal, score, step } from "../../../../examples/javascript/patchwork.mjs";
import { wrongState } from "./claims.js";
import { within } from "./json.js";
import { brokenLaw } from "./laws.js";
import { perft, wrongCount, wrongList, wrongRefusal } from "./lists.js";

/** @import { Move, Note, State } from "../../../../examples/javascript/patchwork.mjs" */
/** @import { Json } from "./json.js" */
/** @import { Game } from "./records.js" */
/**
 * A state, with the move and the events that led to it. The first of a game is the setup, unless it `isPosition`.
 * @typedef {{state: State, move?: Move, events: Note[], isPosition?: boolean}} Frame
 * @typedef {Note & {at?: number, refused?: Move}} Fault It shows in the frame `at`.
 */

// The page does not answer while it counts.
const COUNTING_MS = 2000;

/** @param {Frame[]} frames */
const lastState = (frames) => frames[frames.length - 1].state;
/** @param {Frame[]} frames */
const when = (frames) => (frames.length > 1 ? `After move ${frames.length - 1}` : "In the first position");

/** @param {Frame[]} frames @param {Note | null} wrong @returns {Fault | null} */
const faultAtEnd = (frames, wrong) =>
  wrong && { at: frames.length - 1, rule: wrong.rule, text: `${when(frames)}, ${wrong.text}.` };

/** Adds the move's frame, unless it is illegal. @param {Frame[]} frames @param {Move} move @returns {Fault | null} */
function play(frames, move) {
  const why = refusal(lastState(frames), move);
  if (!why) {
    frames.push({ move, ...step(lastState(frames), move) });
    return null;
  }
  const text = `Move ${frames.length}, ${moveText(move)}, is illegal: ${why.text}.`;
  return { at: frames.length - 1, rule: why.rule, text, refused: move };
}

/** In what is said of the last frame. @param {Frame[]} frames @param {Json} claims */
function faultInClaims(frames, { state: said, legal, legal_moves: count, illegal = [] } = {}) {
  const state = lastState(frames);
  return within(when(frames).toLowerCase(), () => {
    let wrong = said ? wrongState(frames, said) : null;
    if (legal) wrong ??= wrongList(state, legal);
    if (count !== undefined) wrong ??= wrongCount(state, '"legal_moves"', legalMoves(state).length, count);
    for (const claim of illegal) wrong ??= wrongRefusal(state, claim);
    return faultAtEnd(frames, wrong);
  });
}

/** @param {Frame[]} frames @param {Json} whole */
function faultInResult(frames, { scores, winner }) {
  const result = { scores: scores ?? undefined, winner: winner ?? undefined };
  const { turn, players } = lastState(frames);
  if (turn === null) return faultAtEnd(frames, wrongState(frames, result));
  if (Object.values(result).every((value) => value === undefined)) return null;
  const text = `the tokens are on ${players[0].time} and ${players[1].time}, but the record claims a result`;
  return faultAtEnd(frames, { rule: "end.both-home", text });
}

/** Whatever best play gives, a finished game has to end with the margin that is claimed. @param {Frame[]} frames @param {Json} whole */
function faultInMargin(frames, { margin }) {
  const state = lastState(frames);
  const reached = score(state, 0).total - score(state, 1).total;
  if (margin === undefined || state.turn !== null || margin === reached) return null;
  return faultAtEnd(frames, {
    rule: "score.winner",
    text: `the margin is ${reached}, but the record claims ${margin}`,
  });
}

/** @param {Frame[]} frames @param {Json} request */
function faultInRequest(frames, request) {
  const { cmd, move, rule } = request;
  if (cmd === "play" && move === undefined) throw new Error('"play" needs a "move"');
  if (cmd !== "play" && (move ?? rule) !== undefined) throw new Error('only "play" can have a "move" or a "rule"');
  if (cmd === "undo" && frames.length < 2) throw new Error('"undo" has no move to take back');
  let fault = null;
  if (rule !== undefined) fault = faultAtEnd(frames, wrongRefusal(lastState(frames), { move, rule }));
  else if (cmd === "play") fault = play(frames, parseMove(move));
  else if (cmd === "undo") frames.pop();
  else if (cmd !== "moves") frames.length = 1;
  return fault ?? faultInClaims(frames, request);
}

/** The requests play a line of their own, so their fault has no frame. @param {Frame} first @param {Json[]} requests @returns {Fault | null} */
function faultInRequests(first, requests) {
  const frames = [first];
  for (const [index, request] of requests.entries()) {
    const fault = within(`request ${index + 1}`, () => faultInRequest(frames, request));
    if (fault) return { rule: fault.rule, text: `Request ${index + 1}: ${fault.text}` };
  }
  return null;
}

/**
 * The frames go on past a wrong claim, as far as the moves are legal. `unchecked` names the claims that need more time
 * than a page can take. It throws if a claim cannot be read.
 * @param {Game} game
 */
export function replay({ start, pieces, moves, claims = [], whole = {} }, deadline = Date.now() + COUNTING_MS) {
  /** @type {Frame[]} */
  const frames = [{ state: start, events: [], isPosition: Boolean(pieces) }];
  const unchecked = "margin" in whole ? ['"margin"'] : [];
  const law = pieces && brokenLaw(start, pieces);
  /** @type {Fault | null} */
  let fault = law ? { rule: law.rule, text: `The position is not well formed, as ${law.text}.` } : null;
  fault ??= faultInClaims(frames, claims[0]);
  for (const [index, move] of moves.entries()) {
    const illegal = play(frames, move);
    if (illegal) return { frames, fault: fault ?? illegal, unchecked };
    fault ??= faultInClaims(frames, claims[index + 1]);
  }
  fault ??= faultInResult(frames, whole);
  for (const [depth, said] of Object.entries(whole.perft ?? {})) {
    if (fault) break;
    const [what, count] = [`"perft" at depth ${depth}`, perft(lastState(frames), Number(depth), deadline)];
    if (Number.isNaN(count)) unchecked.push(what);
    else fault = faultAtEnd(frames, wrongCount(lastState(frames), what, count, said));
  }
  fault ??= faultInMargin(frames, whole);
  return { frames, fault: fault ?? faultInRequests(frames[0], whole.requests ?? []), unchecked };
}

/** Every game is checked, within one time limit. @param {Game[]} games */
export function replayAll(games) {
  const deadline = Date.now() + COUNTING_MS;
  if (games.length === 1) return [replay(games[0], deadline)];
  return games.map((game, index) => within(`game ${index + 1}`, () => replay(game, deadline)));
}
