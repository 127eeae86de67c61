// Draws the table. It fills places whose sizes the style fixes, so that nothing shifts under the pointer.
import {
  CELLS,
  CLOTH,
  EMPTY,
  LEATHER,
  cellName,
  counted,
  emptyCells,
  figure,
  indexOf,
  offer,
  patchOf,
  refusal,
  step,
} from "../../../examples/javascript/patchwork.mjs";
import { ART } from "../data.js";
import { element } from "../dom.js";
import { heldCells, obstacle, planned } from "./hand.js";
import { notAllowed, part, result, write } from "./parts.js";
import { icon, piecePicture, quiltPicture, slimTrackPicture, trackPicture } from "./pictures.js";
import { drawStory } from "./story.js";
import { current, seatToPlay, table } from "./table.js";

/** @import { Cell, Patch, State } from "../../../examples/javascript/patchwork.mjs" */

const SEATS = [0, 1];
/** Where the keys begin to aim. @type {Cell} */
export const MIDDLE = [4, 4];

export const cards = [...part("offer").querySelectorAll("button")];
/** A button lies over each cell of each quilt, for keys and screen readers. */
export const cellButtons = SEATS.map((seat) => {
  const buttons = CELLS.map(() => element("button", { type: "button" }));
  part(`cells${seat}`).append(...buttons);
  return buttons;
});
part("neutral").append(icon(ART.neutral, 16, 22));

export function showBoard() {
  part("status").focus({ preventScroll: true });
  window.scrollTo(0, 0);
}

export const focusQuilt = () =>
  cellButtons[seatToPlay()][indexOf(table.hand.aim ?? MIDDLE)].focus({ preventScroll: true });

/** @param {State} state */
function status(state) {
  if (state.turn === null) return result(state);
  const isOnTop = state.players[0].time > 0 && state.players[0].time === state.players[1].time;
  return state.inHand
    ? `Player ${state.turn} to sew on leather`
    : `Player ${state.turn}${isOnTop ? ", on top," : ""} to move`;
}

/** The move that the verdict refuses here, until the player takes up a patch. */
function refusedMove() {
  const { verdict } = table;
  return verdict?.at === table.at && !table.hand.patch ? verdict.refused : undefined;
}

/** What is said when there is no other message. @param {State} state */
function prompt(state) {
  const refused = refusedMove();
  const why = refused && refusal(state, refused);
  if (why) return notAllowed(why);
  if (state.turn === null) return { text: "The game is over." };
  if (table.hand.isSetDown && heldCells(state, table.hand))
    return { text: "Choose Place, or that cell again, to sew it on." };
  if (state.inHand) return { text: "Choose an empty cell for the leather." };
  return {
    text: table.hand.patch ? "Turn or flip it, and choose its place on the quilt." : "Choose a patch, or advance.",
  };
}

/** @param {Patch} patch @param {Cell[]} cells */
function priced(patch, cells) {
  const price = element(
    "span",
    { class: "pw-price" },
    icon(ART.button, 12, 12),
    `${patch.cost}`,
    icon(ART.hourglass, 12, 12),
    `${patch.time}`,
  );
  return [piecePicture(patch.id, cells), price];
}

/** @param {Patch} patch */
const described = (patch) => `Patch ${patch.id}: cost ${patch.cost}, time ${patch.time}, income ${patch.income}`;

/** @param {State} state */
function drawCircle(state) {
  const patches = state.circle.flatMap((id) => patchOf(state.rules, id) ?? []);
  cards.forEach((card, place) => {
    const patch = patches[place];
    card.style.visibility = patch ? "" : "hidden";
    if (!patch) return;
    const held = patch.id === table.hand.patch ? heldCells(state, table.hand) : null;
    card.replaceChildren(...priced(patch, held ?? figure(patch, false, 0)));
    Object.assign(card, { title: described(patch), ariaLabel: described(patch), ariaPressed: String(held !== null) });
    card.classList.toggle("pw-dimmed", obstacle(state, patch.id) !== null);
  });
  const coming = [...patches.entries()].slice(offer(state).length).map(([place, patch]) => {
    const look = {
      type: "button",
      value: place,
      tabindex: -1,
      title: described(patch),
      "aria-label": described(patch),
    };
    return element("button", look, ...priced(patch, figure(patch, false, 0)));
  });
  part("coming").replaceChildren(...coming);
}

/** @param {State} state @param {number} seat */
function drawHoldings(state, seat) {
  const { buttons, income, time } = state.players[seat];
  part(`holdings${seat}`).classList.toggle("pw-mover", seat === seatToPlay());
  const name = element("strong", {}, icon(ART.tokens[seat], 17, 17), `Player ${seat}`);
  const tile = element("span", { role: "img", "aria-label": "holds the tile" }, icon(ART.tile, 26));
  const look = { role: "img", "aria-label": counted(buttons, "button") };
  const purse = element("strong", look, icon(ART.button, 12, 12), `${buttons}`);
  part(`holdings${seat}`).replaceChildren(
    element("div", {}, name, state.tile === seat ? tile : "", purse),
    element("div", {}, element("span", {}, `income ${income}`), element("span", {}, `space ${time}`)),
  );
}

/** @param {State} state @param {number} seat */
function drawCells(state, seat) {
  const { quilt } = state.players[seat];
  const aimed = planned(state, table.hand)?.cells?.map(indexOf) ?? [];
  cellButtons[seat].forEach((button, index) => {
    const id = quilt[index];
    const cover = { [EMPTY]: "empty", [LEATHER]: "leather", [CLOTH]: "covered" }[id] ?? `patch ${id}`;
    button.ariaLabel = `${cellName(CELLS[index])}, ${cover}${aimed.includes(index) ? ", under the piece in hand" : ""}`;
    button.tabIndex = index === indexOf(table.hand.aim ?? MIDDLE) ? 0 : -1;
  });
}

function drawQuilts() {
  const state = current();
  const hadFocus = document.activeElement?.closest(".pw-cells");
  for (const seat of SEATS) {
    const isToPlay = seat === seatToPlay();
    const latest = seat === state.lastMover ? table.frames[table.at].move : undefined;
    const tried = isToPlay ? { aimed: planned(state, table.hand), refused: refusedMove() } : {};
    part(`quilt${seat}`).replaceChildren(quiltPicture(state, seat, { latest, ...tried }));
    part(`quilt${seat}`).ariaLabel =
      `Player ${seat}'s quilt, ${counted(emptyCells(state.players[seat]), "empty cell")}`;
    part(`player${seat}`).classList.toggle("pw-front", seat === (table.front ?? seatToPlay()));
    part(`cells${seat}`).hidden = !isToPlay;
  }
  drawCells(state, seatToPlay());
  dim(["place"], !planned(state, table.hand));
  if (hadFocus) focusQuilt();
}

/** All that changes when the piece in hand moves. */
export function drawAim() {
  const { message, hand } = table;
  const back = message?.onReturn
    ? [element("button", { type: "button", onclick: message.onReturn }, "Return to it")]
    : [];
  write(part("message"), message ?? prompt(current()), ...back);
  if (hand.isSetDown) part("carried").hidden = true;
  drawQuilts();
}

/** A dimmed button still answers, and says why it can do nothing. @param {string[]} names @param {boolean} isIdle */
function dim(names, isIdle) {
  for (const name of names) part(name).classList.toggle("pw-dimmed", isIdle);
}

/** @param {State} state */
function drawControls(state) {
  const [advance, last] = [{ action: "advance" }, table.frames.length - 1];
  const seat = state.turn ?? 0;
  const gain = refusal(state, advance)
    ? null
    : step(state, advance).state.players[seat].buttons - state.players[seat].buttons;
  part("pay").textContent = gain === null ? "" : `+${counted(gain, "button")}`;
  Object.assign(part("slider", HTMLInputElement), { max: last, value: table.at });
  part("count").textContent = `${table.at} / ${last}`;

  const held = heldCells(state, table.hand);
  dim(["turn", "flip", "drop"], !table.hand.patch);
  dim(["advance"], gain === null);
  dim(["start", "undo"], table.at === 0);
  dim(["redo", "end"], table.at === last);
  part("board").classList.toggle("pw-holding", held !== null);
  part("carried").replaceChildren(held ? piecePicture(table.hand.patch ?? LEATHER, held) : "");
}

export function draw() {
  const [state, before] = [current(), table.frames[Math.max(0, table.at - 1)].state];
  part("status").replaceChildren(icon(ART.tokens[seatToPlay()], 17, 17), status(state));
  part("playing").textContent = `${state.rules.name} edition`;
  part("track").replaceChildren(trackPicture(before, state));
  part("slim").replaceChildren(slimTrackPicture(before, state));
  for (const seat of SEATS) drawHoldings(state, seat);
  drawCircle(state);
  drawAim();
  drawControls(state);
  drawStory();
  part("board").dispatchEvent(new Event("drawn"));
}
