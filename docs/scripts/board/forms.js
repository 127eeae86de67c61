// What lies under the board: another game, an example, and a game as a link or a record.
import { circleStarting, counted, patchOf, shuffled } from "../../../examples/javascript/patchwork.mjs";
import { EDITIONS, EXAMPLES, TITLES } from "../data.js";
import { copyText, element } from "../dom.js";
import { freshGame, switchTo } from "./games.js";
import { linkOf, openExample } from "./links.js";
import { part, write } from "./parts.js";
import { editionNamed, readRecords, recordOf } from "./records.js";
import { replay } from "./replay.js";
import { table } from "./table.js";

/** @import { Opened } from "./links.js" */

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

/** The first game with a fault, or else the first game. @returns {Opened} */
function checkedRecord() {
  const games = readRecords(part("record", HTMLTextAreaElement).value);
  for (const [index, game] of games.entries()) {
    const { frames, fault } = replay(game);
    const which = games.length > 1 ? `Game ${index + 1} of ${games.length}. ` : "";
    if (fault) return { frames, at: fault.at, verdict: { ...fault, text: which + fault.text, isFault: true } };
  }
  const { frames } = replay(games[0]);
  const size =
    games.length > 1 ? `${games.length} games, of which this is the first` : counted(frames.length - 1, "move");
  return {
    frames,
    at: frames.length - 1,
    verdict: { text: `The record is legal, and all that it claims is right: ${size}.` },
  };
}

function save() {
  const file = new Blob([`${JSON.stringify(recordOf(table.frames))}\n`], { type: "application/json" });
  element("a", { href: URL.createObjectURL(file), download: "patchwork-game.json" }).click();
  const undone = table.frames.length - 1 - table.at;
  return `Saved ${counted(table.frames.length - 1, "move")}${undone ? `, with the ${undone} after this position` : ""}.`;
}

/** Each form answers beside its own button. @param {string} form @param {import("./table.js").Message} message */
function reply(form, message) {
  write(part(`${form}-note`), message);
  part(`${form}-note`).scrollIntoView({ block: "nearest" });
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
    write(part(`${form}-note`), { text: "" });
    part("status").focus({ preventScroll: true });
    window.scrollTo(0, 0);
  });
}

export function listenToForms() {
  part("edition").append(...EDITIONS.map(({ name }) => element("option", {}, name)));
  part("example").append(
    ...EXAMPLES.map(({ name, rule, caption }) => element("option", { value: name }, `${TITLES[rule]}: ${caption}`)),
  );
  opens("new", "That circle", newGame);
  opens("example", "That example", () => openExample(part("example", HTMLSelectElement).value));
  opens("record", "That record", checkedRecord);
  part("save").addEventListener("click", () => reply("share", { text: save() }));
  part("link").addEventListener("click", async () => {
    await copyText(new URL(linkOf(table.frames, table.at), location.href).href);
    reply("share", { text: "The link to this position has been copied." });
  });
}
