// All that is on the table. Only actions.js and games.js change it.
import { EMPTY_HAND } from "./hand.js";
import { gameLink } from "./links.js";

/** @typedef {{text: string, rule?: string, isFault?: boolean, offersReturn?: boolean}} Message */

export const table = {
  /** Undo only moves `at`, so the frames after it are there for Redo. @type {import("./replay.js").Frame[]} */
  frames: [],
  at: 0,
  hand: EMPTY_HAND,
  /** It lasts until the next action. @type {Message | undefined} */
  message: undefined,
  /** It lasts until another game is opened. @type {import("./links.js").Verdict | undefined} */
  verdict: undefined,
};

export const current = () => table.frames[table.at].state;

/** The verdict, if it is about a frame that is still part of the game. */
export function markedMove() {
  const { verdict, frames } = table;
  if (verdict?.at === undefined || verdict.at >= frames.length) return undefined;
  return verdict.link?.startsWith(gameLink(frames.slice(0, verdict.at + 1))) ? verdict : undefined;
}
