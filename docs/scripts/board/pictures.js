// Lays out the artwork. Only our own fragments and numbers go into the markup.
import {
  CELLS,
  CLOTH,
  EMPTY,
  LEATHER,
  SIDE,
  corner,
  inCorner,
  indexOf,
  onQuilt,
  squareOn,
} from "../../../examples/javascript/patchwork.mjs";
import { ART } from "../data.js";
import { extent } from "./hand.js";

/** @import { Cell, Move, State } from "../../../examples/javascript/patchwork.mjs" */

/** @param {number[]} box @param {string[]} parts @param {string} [style] */
function picture(box, parts, style = "") {
  const holder = document.createElement("template");
  const attributes = `viewBox="${box.join(" ")}" style="${style}" aria-hidden="true" ${ART.pen}`;
  holder.innerHTML = `<svg ${attributes}>${parts.join("")}</svg>`;
  return /** @type {SVGElement} */ (holder.content.firstElementChild);
}

/** @param {number[]} point @param {string} part */
const at = ([x, y], part, look = "") => `<g transform="translate(${x} ${y})" class="${look}">${part}</g>`;
/** @param {Cell} cell @param {string} part */
const onCell = ([row, column], part, look = "") => at([column * ART.cell, row * ART.cell], part, look);

/** Cells that do not form the patch have no picture. @param {number} id @param {Cell[]} cells */
function piece(id, cells, look = "") {
  return onCell(corner(cells), id === LEATHER ? ART.leather : (ART.patches[`${id} ${inCorner(cells)}`] ?? ""), look);
}

/** A button, a token or the like. @param {string} part */
export const icon = (part, width = 16, height = 16) =>
  picture([-width / 2, -height / 2, width, height], [part], `width: ${width / 11}em`);

/** Each cell is as wide as the style's `--cell`. @param {number} id @param {Cell[]} cells */
export function piecePicture(id, cells) {
  const [rows, columns] = extent(cells);
  return picture(
    [0, 0, columns * ART.cell, rows * ART.cell],
    [piece(id, cells)],
    `width: calc(${columns} * var(--cell))`,
  );
}

/**
 * A piece not yet sewn, with a cross on each cell at fault.
 * @param {number[]} quilt @param {Move} move @param {boolean} isRefused
 */
function hovering(quilt, { action, patch = LEATHER, cells = [] }, isRefused) {
  if (!cells.length) return [];
  const atFault = cells.filter((cell) => !onQuilt(cell) || quilt[indexOf(cell)] !== EMPTY);
  const crossed = isRefused && !atFault.length ? cells : atFault;
  const near = crossed.filter((cell) => cell.every((n) => n >= -1 && n <= SIDE));
  const drawn =
    near.length < crossed.length
      ? ""
      : piece(action === "buy" ? patch : LEATHER, cells, crossed.length ? "pw-clash" : "pw-aimed");
  return [drawn, ...near.map((cell) => onCell(cell, ART.cross))];
}

/** @param {State} state @param {number} seat @param {{latest?: Move, aimed?: Move | null, refused?: Move}} moves */
export function quiltPicture(state, seat, { latest, aimed, refused }) {
  const { quilt } = state.players[seat];
  const fresh = latest?.cells?.map(indexOf) ?? [];
  /** @param {number} id @param {Cell[]} cells */
  const sewn = (id, cells) => piece(id, cells, fresh.includes(indexOf(cells[0])) ? "pw-latest" : "");
  const pieces = [...new Set(quilt)].flatMap((id) => {
    const cells = CELLS.filter((cell) => quilt[indexOf(cell)] === id);
    if (id === LEATHER) return cells.map((cell) => sewn(id, [cell]));
    if (id === CLOTH) return cells.map((cell) => onCell(cell, ART.cloth));
    return id === EMPTY ? [] : [sewn(id, cells)];
  });
  const [square, span] = [
    state.tile === seat && squareOn(quilt, state.rules.tile_side),
    state.rules.tile_side * ART.cell,
  ];
  const frame = square ? [onCell(square, ART.marked.replaceAll("{}", `M0 0h${span}v${span}H0z`))] : [];
  const loose = aimed ?? refused;
  const owner = `<g transform="translate(-6 -6) scale(0.7)">${ART.tokens[seat]}</g>`;
  const side = SIDE * ART.cell + ART.margin;
  return picture(
    [-ART.margin, -ART.margin, side, side],
    [ART.quilt, owner, ...pieces, ...frame, ...(loose ? hovering(quilt, loose, !aimed) : [])],
  );
}

/** The whole track as one line, for a phone: player 0 above it, and player 1 below. @param {State} before @param {State} state */
export function slimTrackPicture(before, state) {
  const [width, height, edge] = [340, 36, 8];
  /** @param {number} space */
  const x = (space) => edge + (space * (width - 2 * edge)) / state.rules.last_space;
  /** @param {number} space @param {string} part */
  const onLine = (space, part) => at([x(space), height / 2], `<g transform="scale(0.75)">${part}</g>`);
  /** @param {number} start @param {number} end @param {string} look */
  const line = (start, end, look) => `<path class="${look}" d="M${x(start)} ${height / 2}H${x(end)}"/>`;
  const [start, end] = [before, state].map(({ players }) => players[state.lastMover].time);
  return picture(
    [0, 0, width, height],
    [
      line(0, state.rules.last_space, "pw-rail"),
      start < end ? line(start, end, "pw-journey") : "",
      ...state.rules.paydays.map((space) => onLine(space, ART.button)),
      ...state.leather.map((space) => onLine(space, ART.looseLeather)),
      ...[edge, height - edge].map((y, seat) => at([x(state.players[seat].time), y], ART.tokens[seat])),
    ],
  );
}

/** The spaces that the latest move entered are tinted. @param {State} before @param {State} state */
export function trackPicture(before, state) {
  const { picture: track, width, height } = ART.tracks[state.rules.name];
  const [start, end] = [before, state].map(({ players }) => players[state.lastMover].time);
  const journey = ART.spaces.slice(start + 1, end + 1).map(({ path }) => path);
  const leather = state.leather.map((space) => at(ART.spaces[space].middle, ART.looseLeather));
  const isShared = state.players[0].time === state.players[1].time;
  const top = state.turn ?? state.lastMover;
  const tokens = [1 - top, top].map((seat, level) =>
    at(ART.spaces[state.players[seat].time].middle, at(isShared ? ART.stacked[level] : [0, 0], ART.tokens[seat])),
  );
  return picture(
    [-1, -1, width + 2, height + 2],
    [ART.journey.replace("{}", journey.join("")), track, ...leather, ...tokens],
  );
}
