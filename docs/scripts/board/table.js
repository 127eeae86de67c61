// All that is on the table.
import { winner } from "../../../examples/javascript/patchwork.mjs";
import { EMPTY_HAND } from "./hand.js";

/** @typedef {{text: string, rule?: string, isFault?: boolean, onReturn?: () => void}} Message */
/**
 * What is said of a whole game. It may be about the frame `at`, the quilt of `seat` there, or a move refused there.
 * @typedef {object} Verdict
 * @property {string} text
 * @property {string} [rule]
 * @property {boolean} [isFault]
 * @property {boolean} [isPartial] Some claims were not checked.
 * @property {number} [at]
 * @property {number} [seat]
 * @property {import("../../../examples/javascript/patchwork.mjs").Move} [refused]
 */
/**
 * A game. Its verdict and its pasted text last until a new move makes it another game.
 * @typedef {object} Opened
 * @property {import("./checking/replay.js").Frame[]} frames Undo only moves `at`, so later frames are there for Redo.
 * @property {number} at
 * @property {Verdict} [verdict]
 * @property {string} [pasted]
 * @property {boolean} [isDisposable] It is an example, or it has been deleted, and so is not to be kept.
 */

/**
 * `message` lasts until the next action. `front` is a seat whose quilt a phone enlarges in place of the mover's.
 * @type {Opened & {hand: import("./hand.js").Hand, message?: Message, front?: number}}
 */
export const table = { frames: [], at: 0, hand: EMPTY_HAND };

export const current = () => table.frames[table.at].state;

/** At the end, the winner takes the mover's place. */
export const seatToPlay = () => current().turn ?? winner(current());
