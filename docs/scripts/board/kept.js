// The list "Your games".
import { element } from "../dom.js";
import { reopen, openKept } from "./games.js";
import { part, write } from "./parts.js";
import { download } from "./pasting.js";
import { forget, keptGames, nameOf, store } from "./storage.js";
import { table } from "./table.js";
import { draw } from "./view.js";

/** @import { Kept } from "./storage.js" */

/** @param {string} label @param {() => void} action */
const button = (label, action) => element("button", { type: "button", onclick: action }, label);

/** @param {Kept} game */
function remove(game) {
  forget(game);
  if (game.name === nameOf(table)) table.isDisposable = true;
  // It may have said that this game is kept.
  table.message = undefined;
  draw();
  const undo = button("Bring it back", () => {
    store(game);
    draw();
  });
  write(part("kept-note"), { text: "The game has been deleted." }, undo);
  undo.focus();
}

/** @param {Kept} game */
function entry(game) {
  /** @param {() => void} action */
  const guarded = (action) => () => {
    try {
      action();
    } catch (error) {
      write(part("kept-note"), {
        text: `That game cannot be read: ${/** @type {Error} */ (error).message}.`,
        isFault: true,
      });
    }
  };
  const date = new Date(game.time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const remarks = [date, game.name === nameOf(table) && "on the board", !game.isStored && "not stored"];
  return element(
    "li",
    { class: "pw-controls" },
    element("span", {}, String(game.about), element("small", {}, remarks.filter(Boolean).join(", "))),
    button(
      "Reopen",
      guarded(() => reopen(game)),
    ),
    button(
      "Download",
      guarded(() => download(openKept(game))),
    ),
    button("Delete", () => remove(game)),
  );
}

function drawKept() {
  const games = keptGames();
  const isRefused = games.some(({ isStored }) => !isStored);
  part("kept").replaceChildren(...games.map(entry));
  let text = games.length ? "These are kept in this browser." : "Each game that you play or paste will be listed here.";
  if (isRefused) text = "This browser refuses to store games. Download any that you want before you leave the page.";
  write(part("kept-about"), { text, isFault: isRefused });
}

export function listKeptGames() {
  part("board").addEventListener("drawn", drawKept);
  // Another tab has changed them.
  window.addEventListener("storage", drawKept);
}
