// Finds what is wrong with a claimed state, and files it under the rule that patchwork_ref/conformance/verify.py does.
import { patchOf, score, view } from "../../../examples/javascript/patchwork.mjs";

/** @import { Move, Note, State } from "../../../examples/javascript/patchwork.mjs" */
/** @import { Claim } from "./records.js" */
/** @typedef {{field: string, seat?: number, right: unknown, said: unknown}} Mismatch */

/** @param {string} field @param {any} value */
function normal(field, value) {
  if (field === "quilt") return value?.map((/** @type {string} */ row) => row.replace(/[^.]/gu, "#"));
  return field === "leather" ? value && [...value].sort((a, b) => a - b) : value;
}

/** @param {Claim} truth @param {Claim} claim @param {number} [seat] @returns {Mismatch[]} */
const differing = (truth, claim, seat) =>
  Object.entries(truth)
    .map(([field, right]) => ({ field, seat, right, said: normal(field, claim[field]) }))
    .filter(({ right, said }) => said !== undefined && JSON.stringify(said) !== JSON.stringify(right));

/** @param {State} state @param {Claim} claim */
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
  const [start, end] = [before, after].map((state) => state.players[after.lastMover].time);
  const [other, isOver] = [after.players[1 - after.lastMover].time, after.turn === null];
  const rules = {
    time: patch ? "buy.time" : "advance.past-opponent",
    end: "end.both-home",
    leather_due: "leather.spaces",
    circle: patch ? "buy.token-moves" : "advance.nothing-else",
    income: "patch.income",
    opponent: "turn.opponent-untouched",
    quilt: patch ? "place.named-cells" : "place.permanent",
    buttons: patch ? "buy.pay" : "advance.buttons",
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

/**
 * `action` began the turn, in `before`.
 * @param {State} before @param {Move} action @param {State} after @param {Claim} claim @returns {Note | null}
 */
export function wrongClaim(before, action, after, claim) {
  const wrong = mismatches(after, claim);
  for (const [topic, rule] of Object.entries(plainestRules(before, action, after))) {
    const found = wrong.find((mismatch) => topicOf(mismatch, after) === topic);
    if (!found) continue;
    const what = found.seat === undefined ? found.field : `player ${found.seat}'s ${found.field}`;
    const [said, right] = [found.said, found.right].map((value) => JSON.stringify(value).slice(0, 120));
    return { rule, text: `the record gives ${what} as ${said}, and the rules give ${right}` };
  }
  return null;
}
