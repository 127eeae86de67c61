// The page's own elements, and the wording that several of them share.
import { counted, score, winner } from "../../../examples/javascript/patchwork.mjs";
import { TITLES } from "../data.js";
import { ROOT, element } from "../dom.js";

/**
 * The element `pw-NAME` of templates/board.html.
 * @template {HTMLElement} [Kind=HTMLElement]
 * @param {string} name
 * @param {new () => Kind} [kind]
 */
export function part(name, kind) {
  const found = document.getElementById(`pw-${name}`);
  if (!(found instanceof (kind ?? HTMLElement))) throw new Error(`the page has no pw-${name}`);
  return /** @type {Kind} */ (found);
}

/** @param {string} rule */
export const ruleAddress = (rule) => new URL(`rules/${rule.split(".")[0]}.html#${rule}`, ROOT);

/**
 * Writes a message, with a link to its rule.
 * @param {HTMLElement} place @param {import("./table.js").Message} message @param {Node[]} more
 */
export function write(place, { text, rule, isFault = false }, ...more) {
  const link = rule ? [element("a", { href: ruleAddress(rule) }, TITLES[rule]), " "] : [];
  place.replaceChildren(...(text ? [text, " "] : []), ...link, ...more);
  place.classList.toggle("pw-fault", isFault);
}

/** @param {{rule: string, text: string}} why */
export const notAllowed = ({ rule, text }) => ({ rule, text: `Not allowed: ${text}.`, isFault: true });

/** @param {number} number */
export const signed = (number) => String(number).replace("-", "−");

/** Of a finished game. @param {import("../../../examples/javascript/patchwork.mjs").State} state */
export function result(state) {
  const [won, lost] = [winner(state), 1 - winner(state)].map((seat) => signed(score(state, seat).total));
  if (won === lost) return `Tied at ${won}: player ${winner(state)}, home first, wins`;
  return `Player ${winner(state)} wins, ${won} to ${lost}`;
}

/** @param {import("./checking/replay.js").Frame[]} frames */
export function summary(frames) {
  const { state } = frames[frames.length - 1];
  const moves = `${counted(frames.length - 1, "move")}${frames[0].isPosition ? " from a position" : ""}`;
  const spaces = state.players.map(({ time }) => time).join(" and ");
  return `${moves}, ${state.rules.name} edition. ${state.turn === null ? result(state) : `Tokens on ${spaces}`}.`;
}
