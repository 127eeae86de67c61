// The board of the page "Try a position".
import { ACTIONS, goTo } from "./actions.js";
import { listenToForms } from "./forms.js";
import { dismissVerdict, followAddress } from "./games.js";
import { listenToKeys } from "./keys.js";
import { listKeptGames } from "./kept.js";
import { part } from "./parts.js";
import { listenToPointer } from "./pointer.js";
import { table } from "./table.js";
import { showBoard } from "./view.js";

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

for (const name of /** @type {const} */ (["turn", "flip", "drop", "place", "start", "undo", "redo", "end"])) {
  part(name).addEventListener("click", ACTIONS[name]);
}
part("advance").addEventListener("click", advanceOnce);
part("show").addEventListener("click", () => goTo(table.verdict?.at ?? 0));
part("dismiss").addEventListener("click", dismissVerdict);
part("slider").addEventListener("input", () => goTo(part("slider", HTMLInputElement).valueAsNumber));
part("moves").addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLElement && target.dataset.move)) return;
  goTo(Number(target.dataset.move));
  showBoard();
});
listenToPointer();
listenToKeys();
listenToForms();
listKeptGames();
window.addEventListener("hashchange", followAddress);
followAddress();
