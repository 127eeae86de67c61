// The game in words: the verdict, the latest move, the final sums and the list of moves.
import { counted, moveText, score } from "../../../examples/javascript/patchwork.mjs";
import { TITLES } from "../data.js";
import { element } from "../dom.js";
import { part, ruleAddress, signed, write } from "./parts.js";
import { current, table } from "./table.js";

/** @import { State } from "../../../examples/javascript/patchwork.mjs" */

/** @param {State} state @param {number} seat */
function sum(state, seat) {
  const { buttons, tile, empty, total } = score(state, seat);
  const bonus = tile ? ` + ${tile} for the tile` : "";
  const penalty = `${state.rules.empty_penalty} × ${counted(empty, "empty cell")}`;
  return `Player ${seat}: ${counted(buttons, "button")}${bonus} − ${penalty} = ${signed(total)}`;
}

/** The number of the move that the verdict finds fault with. */
function faultyMove() {
  const { isFault, refused, at } = table.verdict ?? {};
  if (at === undefined) return null;
  if (refused) return table.frames[at + 1] ? null : at + 1;
  return isFault ? at : null;
}

function drawVerdict() {
  const { verdict } = table;
  part("verdict").hidden = !verdict;
  part("show").hidden = verdict?.at === undefined;
  if (verdict) write(part("verdict-text"), verdict);
  part("verdict").classList.toggle("pw-fault", verdict?.isFault ?? false);
  part("verdict").classList.toggle("pw-partial", verdict?.isPartial ?? false);
}

/** The move just made, in few enough words to stand beside a quilt. */
function drawBrief() {
  const { state, move } = table.frames[table.at];
  if (!move) return part("brief").replaceChildren();
  const [before, after] = [table.frames[table.at - 1].state, state].map(({ players }) => players[state.lastMover]);
  const deeds = { advance: "advanced", buy: `bought patch ${move.patch}`, leather: `sewed ${moveText(move)}` };
  const changes = [`space ${before.time} → ${after.time}`, `buttons ${before.buttons} → ${after.buttons}`];
  part("brief").replaceChildren(
    element("strong", {}, `Player ${state.lastMover} ${deeds[/** @type {keyof deeds} */ (move.action)]}`),
    ...(move.action === "leather" ? [] : changes).map((change) => element("p", {}, change)),
  );
}

function drawLatest() {
  const [state, { move, events }] = [current(), table.frames[table.at]];
  const first = table.frames[0].isPosition ? "The position at the start" : "The setup";
  const heading = move ? `${faultyMove() === table.at ? "✗ " : ""}Move ${table.at}: ${moveText(move)}` : first;
  const sums = state.turn === null ? [0, 1].map((seat) => element("p", { class: "pw-sum" }, sum(state, seat))) : [];
  const told = events.map(({ rule, text }) => element("a", { href: ruleAddress(rule), title: TITLES[rule] }, text));
  part("latest").replaceChildren(...sums, element("p", {}, element("strong", {}, heading)), ...told);
}

function drawMoves() {
  const [faulty, refused] = [faultyMove(), table.verdict?.refused];
  const moves = table.frames.flatMap(({ move }) => (move ? [move] : []));
  if (refused && faulty) moves.push(refused);
  const items = moves.map((move, index) => {
    const look = { type: "button", "data-move": index + 1, "aria-current": String(index + 1 === table.at) };
    const button = element("button", look, `${index + 1 === faulty ? "✗ " : ""}${moveText(move)}`);
    return element("li", index + 1 === faulty ? { class: "pw-fault" } : {}, button);
  });
  part("moves").replaceChildren(...items);
}

export function drawStory() {
  drawVerdict();
  drawBrief();
  drawLatest();
  drawMoves();
}
