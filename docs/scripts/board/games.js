// Which game is on the table. The address holds it, and a game is put in storage before it can leave the table.
import { newGame, shuffled } from "../../../examples/javascript/patchwork.mjs";
import { EDITIONS } from "../data.js";
import { remember } from "../dom.js";
import { EMPTY_HAND } from "./hand.js";
import { linkOf, openLink } from "./links.js";
import { part } from "./parts.js";
import { openPasted } from "./pasting.js";
import { keep, nameOf } from "./storage.js";
import { table } from "./table.js";
import { draw, showBoard } from "./view.js";

/** @import { Message, Opened } from "./table.js" */

const NOT_STORED = "This browser refuses storage, so download any game that you want from Your games, below.";

/** @param {import("../../../examples/javascript/patchwork.mjs").Ruleset} rules @returns {Opened} */
export const freshGame = (rules, circle = shuffled(rules)) => ({
  frames: [{ state: newGame(rules, circle), events: [] }],
  at: 0,
});

function writeAddress() {
  const { frames, at, verdict, pasted, isDisposable } = table;
  remember({ game: { verdict, pasted, isDisposable } }, linkOf(frames, at));
}

/** @param {Opened} opened @param {Message} [message] */
function lay({ frames, at, verdict, pasted, isDisposable }, message) {
  const { rules } = frames[0].state;
  // A new game is of the edition in play, unless the player chooses another.
  if (rules !== table.frames[0]?.state.rules) part("edition", HTMLSelectElement).value = rules.name;
  const isItsMoment = verdict?.at === at && !verdict.refused && at > 0;
  const front = isItsMoment ? (verdict.seat ?? frames[at].state.lastMover) : undefined;
  Object.assign(table, { frames, at, verdict, pasted, isDisposable, message, front, hand: EMPTY_HAND });
  draw();
}

/** @param {Opened} opened */
const isWorthKeeping = ({ frames, pasted, isDisposable }) => !isDisposable && (frames.length > 1 || Boolean(pasted));

/** Another position of the same game. @param {number} at */
export function show(at) {
  lay({ ...table, at });
  writeAddress();
}

let hasWarned = false;

/** The same game, one move longer. What was said of it as it stood no longer holds. @param {Opened["frames"]} frames */
export function extend(frames) {
  const longer = { frames, at: frames.length - 1 };
  const warns = !keep(longer) && !hasWarned;
  hasWarned ||= warns;
  lay(longer, warns ? { text: NOT_STORED, isFault: true } : undefined);
  writeAddress();
}

/** Another game, or another line of this one. @param {Opened} opened */
export function switchTo(opened) {
  /** @type {Message | undefined} */
  let message;
  if (isWorthKeeping(table) && nameOf(table) !== nameOf(opened)) {
    const earlier = { ...table };
    const text = keep(earlier) ? "Your earlier game is kept." : "This browser refuses to store your earlier game.";
    message = { text, onReturn: () => switchTo(earlier) };
  }
  if (isWorthKeeping(opened)) keep(opened);
  history.pushState(null, "");
  lay(opened, message);
  writeAddress();
}

/** @param {import("./storage.js").Kept} kept @returns {Opened} */
export function openKept({ name, at }) {
  if (!name.startsWith("#")) return openPasted(name);
  const opened = openLink(name);
  return opened.frames[at] ? { ...opened, at } : opened;
}

/** @param {import("./storage.js").Kept} kept */
export function reopen(kept) {
  switchTo(openKept(kept));
  showBoard();
}

export function dismissVerdict() {
  table.verdict = undefined;
  show(table.at);
}

/** Opens what the address names, at the start and whenever it changes. */
export function followAddress() {
  const anchor = document.getElementById(location.hash.slice(1));
  const standing = table.frames.length ? table : freshGame(EDITIONS[0]);
  if (anchor || !location.hash) {
    lay(standing);
    writeAddress();
    return anchor?.scrollIntoView();
  }
  // A link that cannot be read stays in the address bar, where it can be mended.
  try {
    const opened = openLink(location.hash);
    lay({ ...opened, ...history.state?.game });
    if (!opened.verdict?.isFault) writeAddress();
  } catch (error) {
    lay({
      ...standing,
      verdict: { text: `That link cannot be read: ${/** @type {Error} */ (error).message}.`, isFault: true },
    });
  }
  window.scrollTo(0, 0);
}
