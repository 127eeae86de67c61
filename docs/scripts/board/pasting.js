// A record or a position as text: what is said of it, and how it is saved.
import { counted } from "../../../examples/javascript/patchwork.mjs";
import { element } from "../dom.js";
import { readRecords, recordOf } from "./checking/records.js";
import { replayAll } from "./checking/replay.js";

/** @import { Opened } from "./table.js" */

/** The first game with a fault, or else the first game. @param {string} text @returns {Opened} */
export function openPasted(text) {
  const records = readRecords(text);
  const checked = replayAll(records.map(({ game }) => game));
  const faulty = checked.findIndex(({ fault }) => fault);
  const index = Math.max(0, faulty);
  const [{ frames, fault }, { game, text: pasted }] = [checked[index], records[index]];
  if (fault) {
    const which = records.length > 1 ? `Game ${index + 1} of ${records.length}. ` : "";
    return { frames, at: fault.at ?? 0, pasted, verdict: { ...fault, text: which + fault.text, isFault: true } };
  }
  const unchecked = [...new Set(checked.flatMap((each) => each.unchecked))].join(" or ");
  const size =
    records.length > 1 ? `${records.length} games, of which this is the first` : counted(game.moves.length, "move");
  let said = `The record is legal, and all that it claims is right: ${size}.`;
  if (records.length === 1 && !game.whole) said = "The position is well formed.";
  if (unchecked)
    said = `No fault was found in ${size}, but the board cannot check ${unchecked}; patchwork-ref verify can.`;
  return { frames, at: frames.length - 1, pasted, verdict: { text: said, isPartial: Boolean(unchecked) } };
}

/** What was pasted is saved as it came, for its claims are not ours to correct. @param {Opened} opened */
export function download({ frames, pasted }) {
  const file = new Blob([`${pasted ?? JSON.stringify(recordOf(frames))}\n`], { type: "application/json" });
  element("a", { href: URL.createObjectURL(file), download: "patchwork-game.json" }).click();
}
