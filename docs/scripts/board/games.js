// Which game is on the table. None is lost: the address holds this one, and the browser's history every earlier one.
import { shuffled } from "../../../examples/javascript/patchwork.mjs";
import { EDITIONS } from "../data.js";
import { remember } from "../dom.js";
import { EMPTY_HAND } from "./hand.js";
import { linkOf, openLink } from "./links.js";
import { part } from "./parts.js";
import { replay } from "./replay.js";
import { table } from "./table.js";
import { draw } from "./view.js";

/** @import { Opened } from "./links.js" */

/** @param {import("../../../examples/javascript/patchwork.mjs").Ruleset} rules @returns {Opened} */
export const freshGame = (rules, circle = shuffled(rules)) => ({
  frames: replay({ rules, circle, moves: [] }).frames,
  at: 0,
});

const writeAddress = () => remember({ verdict: table.verdict }, linkOf(table.frames, table.at));

/** @param {Opened} opened @param {import("./table.js").Message} [message] */
function lay({ frames, at, verdict }, message) {
  const linked = verdict && { link: linkOf(frames, at), ...verdict };
  const { rules } = frames[0].state;
  // A new game is of the edition in play, unless the player chooses another.
  if (rules !== table.frames[0]?.state.rules) part("edition", HTMLSelectElement).value = rules.name;
  Object.assign(table, { frames, at, verdict: linked, message, hand: EMPTY_HAND });
  draw();
}

/**
 * Another position of the same game, or that game one move longer.
 * @param {import("./replay.js").Frame[]} frames @param {number} at
 */
export function show(frames, at) {
  lay({ frames, at, verdict: table.verdict });
  writeAddress();
}

/** Another game, or another line of this one. @param {Opened} opened */
export function switchTo(opened) {
  const hadMoves = table.frames.length > 1;
  history.pushState(null, "");
  lay(opened, hadMoves ? { text: "Your earlier game is kept.", offersReturn: true } : undefined);
  writeAddress();
}

export function dismissVerdict() {
  table.verdict = undefined;
  show(table.frames, table.at);
}

/** Opens what the address names, at the start and whenever it changes. */
export function followAddress() {
  const anchor = document.getElementById(location.hash.slice(1));
  const kept = table.frames.length ? table : freshGame(EDITIONS[0]);
  if (anchor || !location.hash) {
    lay(kept);
    writeAddress();
    return anchor?.scrollIntoView();
  }
  // A link that cannot be read stays in the address bar, where it can be mended.
  try {
    const opened = openLink(location.hash);
    lay({ verdict: history.state?.verdict, ...opened });
    if (!opened.verdict?.isFault) writeAddress();
  } catch (error) {
    lay({
      ...kept,
      verdict: { text: `That link cannot be read: ${/** @type {Error} */ (error).message}.`, isFault: true },
    });
  }
  window.scrollTo(0, 0);
}
