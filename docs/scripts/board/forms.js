// What lies under the board: another game, an example, and a game as a link or a record.
import { circleStarting, counted, patchOf, shuffled } from "../../../examples/javascript/patchwork.mjs";
import { EDITIONS, ENDGAMES, EXAMPLES, TITLES } from "../data.js";
import { copyText, element } from "../dom.js";
import { editionNamed } from "./checking/json.js";
import { freshGame, switchTo } from "./games.js";
import { linkOf, openEndgame, openExample } from "./links.js";
import { part, write } from "./parts.js";
import { download, openPasted } from "./pasting.js";
import { table } from "./table.js";
import { showBoard } from "./view.js";

/** @import { Opened } from "./table.js" */

/** @returns {Opened} */
function newGame() {
  const rules = editionNamed(part("edition", HTMLSelectElement).value);
  const first = part("first", HTMLInputElement)
    .value.split(/[\s,]+/)
    .filter(Boolean)
    .map(Number);
  if (first.some((id, place) => !patchOf(rules, id) || first.indexOf(id) < place)) {
    throw new Error(`give each patch once, by its number from 1 to ${rules.patches.length}`);
  }
  return freshGame(rules, circleStarting(rules, [...first, ...shuffled(rules)]));
}

function save() {
  download(table);
  if (table.pasted) return "Saved just as it was pasted, with nothing corrected.";
  const undone = table.frames.length - 1 - table.at;
  return `Saved ${counted(table.frames.length - 1, "move")}${undone ? `, with the ${undone} after this position` : ""}.`;
}

/** Each form answers beside its own button. @param {string} form @param {import("./table.js").Message} message */
function reply(form, message) {
  write(part(`${form}-note`), message);
  part(`${form}-note`).scrollIntoView({ block: "nearest" });
}

/** A note is true only of the game and the fields as they stood. */
function clearNotes() {
  for (const note of document.querySelectorAll(".pw-note")) write(/** @type {HTMLElement} */ (note), { text: "" });
}

/** @param {string} form @param {string} what @param {() => Opened} open */
function opens(form, what, open) {
  part(`${form}-form`).addEventListener("submit", (event) => {
    event.preventDefault();
    try {
      switchTo(open());
    } catch (error) {
      return reply(form, { text: `${what} cannot be used: ${/** @type {Error} */ (error).message}.`, isFault: true });
    }
    showBoard();
  });
}

export function listenToForms() {
  part("edition").append(...EDITIONS.map(({ name }) => element("option", {}, name)));
  part("example").append(
    ...EXAMPLES.map(({ name, rule, caption }) => element("option", { value: name }, `${TITLES[rule]}: ${caption}`)),
  );
  part("endgame").append(
    ...ENDGAMES.map(({ name, about }) => element("option", { value: name }, about ? `${name}: ${about}` : name)),
  );
  opens("new", "That circle", newGame);
  opens("example", "That example", () => openExample(part("example", HTMLSelectElement).value));
  opens("endgame", "That endgame", () => openEndgame(part("endgame", HTMLSelectElement).value));
  opens("record", "That text", () => openPasted(part("record", HTMLTextAreaElement).value));
  part("board").addEventListener("drawn", clearNotes);
  part("forms").addEventListener("input", clearNotes);
  part("save").addEventListener("click", () => reply("share", { text: save() }));
  part("link").addEventListener("click", async () => {
    await copyText(new URL(linkOf(table.frames, table.at), location.href).href);
    const lacks = table.pasted ? " It has the legal moves, and none of the claims that were pasted." : "";
    reply("share", { text: `The link to this position has been copied.${lacks}` });
  });
}
