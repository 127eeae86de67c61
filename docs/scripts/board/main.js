// The board of the page "Try a position".
import { ACTIONS, goTo } from "./actions.js";
import { listenToForms } from "./forms.js";
import { dismissVerdict, followAddress, switchTo } from "./games.js";
import { listenToKeys } from "./keys.js";
import { gameLink, openLink } from "./links.js";
import { part } from "./parts.js";
import { listenToPointer } from "./pointer.js";
import { table } from "./table.js";

// Some phones do not count taps, so a second one this soon is taken for a double click too.
const DOUBLE_TAP_MS = 300;
let lastAdvance = -Infinity;

/** @param {MouseEvent} event */
function advanceOnce({ detail, timeStamp }) {
  const isRepeat = detail > 1 || (detail === 1 && timeStamp - lastAdvance < DOUBLE_TAP_MS);
  if (isRepeat) return;
  lastAdvance = timeStamp;
  ACTIONS.advance();
}

/** The verdict's own game comes back if another line has been played since. */
function showVerdictsMove() {
  const { verdict } = table;
  const opened = openLink(verdict?.link ?? "");
  if (gameLink(table.frames).startsWith(gameLink(opened.frames))) goTo(opened.at);
  else switchTo({ ...opened, verdict });
}

for (const name of /** @type {const} */ (["turn", "flip", "place", "start", "undo", "redo", "end"])) {
  part(name).addEventListener("click", ACTIONS[name]);
}
part("advance").addEventListener("click", advanceOnce);
part("show").addEventListener("click", showVerdictsMove);
part("dismiss").addEventListener("click", dismissVerdict);
part("slider").addEventListener("input", () => goTo(part("slider", HTMLInputElement).valueAsNumber));
part("moves").addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLElement && target.dataset.move)) return;
  goTo(Number(target.dataset.move));
  part("status").focus({ preventScroll: true });
  window.scrollTo(0, 0);
});
listenToPointer();
listenToKeys();
listenToForms();
window.addEventListener("hashchange", followAddress);
followAddress();
