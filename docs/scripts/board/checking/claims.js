// Finds what is wrong with a claimed state, and files it under the rule that patchwork_ref/conformance/verify.py does.
import { patchOf, score, view } from "../../../../examples/javascript/patchwork.mjs";

/** @import { Move, Note, State } from "../../../../examples/javascript/patchwork.mjs" */
/** @import { Json } from "./json.js" */
/** @import { Frame } from "./replay.js" */
/** @typedef {{field: string, seat?: number, right: unknown, said: unknown}} Mismatch */

/** @param {string} field @param {any} value */
function normal(field, value) {
  if (field === "quilt") return value?.map((/** @type {string} */ row) => row.replace(/[^.]/gu, "#"));
  return field === "leather" ? value && [...value].sort((a, b) => a - b) : value;
}

/** @param {Json} truth @param {Json} claim @param {number} [seat] @returns {Mismatch[]} */
const differing = (truth, claim, seat) =>
  Object.entries(truth)
    .map(([field, right]) => ({ field, seat, right, said: normal(field, claim[field]) }))
    .filter(({ right, said }) => said !== undefined && JSON.stringify(said) !== JSON.stringify(right));

/** @param {State} state @param {Json} claim */
function mismatches(state, claim) {
  const { turn, leather_due, players, ...rest } = view(state);
  const found = differing({ leather_due, turn }, claim);
  // Engines differ on what comes before leather, so little is compared while it is due.
  if (leather_due || claim.leather_due) return found;
  const ofPlayers = players.flatMap((player, seat) => differing(player, claim.players?.[seat] ?? {}, seat));
  return [...found, ...ofPlayers, ...differing(rest, claim)];
}

/** @param {Mismatch} mismatch @param {State} after */
function topicOf({ field, seat, right, said }, after) {
  if (seat !== undefined && seat !== after.lastMover) return "opponent";
  if (field === "turn" && (right === null || said === null)) return "end";
  return field === "turn" && after.inHand ? "leather_due" : field;
}

/**
 * The plainest rule for each topic, in the order of cause and effect.
 * @param {State} before @param {Move} action @param {State} after
 */
function plainestRules(before, action, after) {
  const patch = patchOf(before.rules, action.patch);
  const isAdvance = action.action === "advance";
  const [start, end] = [before, after].map((state) => state.players[after.lastMover].time);
  const [other, isOver] = [after.players[1 - after.lastMover].time, after.turn === null];
  const rules = {
    time: isAdvance ? "advance.past-opponent" : "buy.time",
    end: "end.both-home",
    leather_due: "leather.spaces",
    circle: isAdvance ? "advance.nothing-else" : "buy.token-moves",
    income: "patch.income",
    opponent: "turn.opponent-untouched",
    quilt: isAdvance ? "place.permanent" : "place.named-cells",
    buttons: isAdvance ? "advance.buttons" : "buy.pay",
    tile: after.tile === null ? "tile.complete" : "tile.award",
    leather: "leather.spaces",
    turn: end < other ? "turn.again" : "turn.behind-moves",
    scores: isOver ? "score.empty-cells" : "score.at-end",
    winner: isOver ? "score.winner" : "score.at-end",
  };
  /** @param {number} space */
  const isEntered = (space) => start < space && space <= end;
  if (end < (patch ? start + patch.time : other + 1)) rules.time = "end.token-stops";
  if (before.leather.some(isEntered))
    rules.leather_due = before.leather.includes(end) ? "leather.landing" : "leather.passing";
  if (before.rules.paydays.some(isEntered)) rules.buttons = "income.whole-quilt";
  if (before.tile !== null) rules.tile = "tile.first-only";
  if (end === other) rules.turn = "turn.top-moves";
  if (isOver && score(after, 0).total === score(after, 1).total) rules.winner = "score.tie";
  return rules;
}

/** @type {Record<string, string>} */
const OF_THE_SETUP = {
  turn: "setup.first-player",
  time: "setup.time",
  buttons: "setup.buttons",
  circle: "setup.circle",
  income: "setup.empty-quilts",
  quilt: "setup.empty-quilts",
  tile: "setup.empty-quilts",
  leather: "leather.spaces",
  leather_due: "leather.spaces",
  scores: "score.at-end",
  winner: "score.at-end",
};

/** @param {string} rule @param {Mismatch} mismatch @returns {Note} */
function noteOf(rule, { field, seat, said, right }) {
  const what = seat === undefined ? field : `player ${seat}'s ${field}`;
  const [theirs, ours] = [said, right].map((value) => JSON.stringify(value).slice(0, 120));
  return { rule, text: `the record gives ${what} as ${theirs}, and the rules give ${ours}` };
}

/** The claim is about the last frame. @param {Frame[]} frames @param {Json} claim @returns {Note | null} */
export function wrongState(frames, claim) {
  const after = frames[frames.length - 1].state;
  const wrong = mismatches(after, claim);
  if (!wrong.length) return null;
  // The turn began with its action, unless the record began later. Only leather can have followed.
  let first = frames.length - 1;
  while (first > 1 && frames[first].move?.action === "leather") first--;
  const action = frames[first].move;
  if (!action) return noteOf(OF_THE_SETUP[wrong[0].field], wrong[0]);
  for (const [topic, rule] of Object.entries(plainestRules(frames[first - 1].state, action, after))) {
    const found = wrong.find((mismatch) => topicOf(mismatch, after) === topic);
    if (found) return noteOf(rule, found);
  }
  return null;
}
