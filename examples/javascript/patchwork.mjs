// @ts-check
// A Patchwork engine on plain values. It holds no figure of the game: they come from `spec/`.

/** @typedef {[number, number]} Cell A row and a column, from 0 at the top left. */
/** @typedef {{id: number, cost: number, time: number, income: number, shape: string[]}} Patch */
/**
 * @typedef {object} Ruleset
 * @property {string} name
 * @property {number} start_buttons
 * @property {number} last_space
 * @property {number[]} paydays
 * @property {number[]} leather
 * @property {number} offer_size
 * @property {number} tile_side
 * @property {number} tile_points
 * @property {number} empty_penalty
 * @property {Patch[]} patches
 */
/** @typedef {{time: number, buttons: number, income: number, quilt: number[]}} Player A cell holds its patch's id. */
/**
 * @typedef {object} State
 * @property {Ruleset} rules
 * @property {Player[]} players
 * @property {number[]} circle
 * @property {number[]} leather
 * @property {number | null} tile
 * @property {number | null} turn
 * @property {number} lastMover
 * @property {number} inHand
 */
/** @typedef {{action: string, patch?: number, cells?: Cell[]}} Move */
/** @typedef {{rule: string, text: string}} Note */

export const SIDE = 9;
export const EMPTY = 0;
export const LEATHER = -1;
// A cell that is covered by a piece that we do not know.
export const CLOTH = -2;
/** @type {Cell[]} */
export const CELLS = Array.from({ length: SIDE * SIDE }, (_, n) => [Math.floor(n / SIDE), n % SIDE]);

/** @param {Cell} cell */
export const indexOf = ([row, column]) => row * SIDE + column;
/** @param {Cell} cell */
export const onQuilt = (cell) => cell.every((n) => n >= 0 && n < SIDE);
/** @param {Cell} cell */
export const cellName = ([row, column]) => `${String.fromCharCode(97 + column)}${row + 1}`;
/** @param {number} amount @param {string} noun */
export const counted = (amount, noun) => `${amount} ${noun}${amount === 1 ? "" : "s"}`;
/** @param {State} state */
export const offer = (state) => state.circle.slice(0, state.rules.offer_size);
/** @param {Ruleset} rules @param {number | undefined} id */
export const patchOf = (rules, id) => rules.patches.find((patch) => patch.id === id);
/** @param {Player} player */
export const emptyCells = (player) => player.quilt.filter((cell) => cell === EMPTY).length;

/** The top left of the box round them. @param {Cell[]} cells @returns {Cell} */
export const corner = (cells) => [Math.min(...cells.map(([row]) => row)), Math.min(...cells.map(([, column]) => column))];

/** @param {Cell[]} cells @returns {Cell[]} */
export function inCorner(cells) {
  const [top, left] = corner(cells);
  return cells.map(([r, c]) => /** @type {Cell} */ ([r - top, c - left])).sort((a, b) => a[0] - b[0] || a[1] - b[1]);
}

/** Mirrored left to right if `flip`, then turned clockwise. @param {Patch} patch @param {boolean} flip @param {number} turns */
export function figure(patch, flip, turns) {
  /** @type {Cell[]} */
  let cells = CELLS.filter(([r, c]) => patch.shape[r]?.[c] === "#").map(([r, c]) => [r, flip ? -c : c]);
  for (let turn = 0; turn < turns; turn++) cells = cells.map(([r, c]) => [c, -r]);
  return inCorner(cells);
}

/** @type {WeakMap<Patch, Map<string, Cell[]>>} */
const figures = new WeakMap();
/** @param {Patch} patch */
function orientations(patch) {
  let found = figures.get(patch);
  if (!found) {
    const all = [0, 1, 2, 3, 4, 5, 6, 7].map((way) => figure(patch, way > 3, way % 4));
    figures.set(patch, (found = new Map(all.map((cells) => [String(cells), cells]))));
  }
  return found;
}

/** @param {Patch} patch @param {Cell[]} cells */
export const formsPatch = (patch, cells) => orientations(patch).has(String(inCorner(cells)));

/** @param {Cell[]} cells @param {Cell} corner @returns {Cell[]} */
export const shifted = (cells, [top, left]) => cells.map(([r, c]) => [r + top, c + left]);

/** @param {Move} move */
export const moveText = ({ action, patch, cells = [] }) =>
  [action, ...(action === "buy" ? [patch] : []), ...cells.map(cellName)].join(" ");

/** @param {string} text @returns {Move} */
export function parseMove(text) {
  const words = text.trim().toLowerCase().split(/\s+/);
  if (text.length > 1000 || !/^(advance|leather [a-z]\d{1,4}|buy \d{1,9}( [a-z]\d{1,4})+)$/.test(words.join(" "))) {
    throw new Error(`"${text.slice(0, 80)}" is not a move: write "advance", "buy 7 a1 b1 c1 d1" or "leather e5"`);
  }
  const named = words.slice(words[0] === "buy" ? 2 : 1);
  const cells = named.map((word) => /** @type {Cell} */ ([Number(word.slice(1)) - 1, word.charCodeAt(0) - 97]));
  return { action: words[0], patch: Number(words[1]), cells: cells.sort((a, b) => a[0] - b[0] || a[1] - b[1]) };
}

/** @param {Ruleset} rules @param {number[]} first The rest follow by id, and the lowest is last. */
export function circleStarting(rules, first) {
  const ids = rules.patches.map((patch) => patch.id);
  const last = Math.min(...ids);
  return [...new Set([...first, ...ids])].filter((id) => id !== last).concat(last);
}

/** @param {Ruleset} rules */
export function shuffled(rules) {
  const keyed = rules.patches.map((patch) => [Math.random(), patch.id]);
  return circleStarting(rules, keyed.sort((a, b) => a[0] - b[0]).map((pair) => pair[1]));
}

/** @param {Ruleset} rules @param {number[]} circle @returns {State} */
export function newGame(rules, circle) {
  const tidy = circleStarting(rules, circle.filter((id) => patchOf(rules, id)));
  if (tidy.length !== circle.length || tidy.some((id, place) => id !== circle[place])) {
    throw new Error(`the circle must hold each patch once, with patch ${tidy.at(-1)} last`);
  }
  const player = { time: 0, buttons: rules.start_buttons, income: 0, quilt: CELLS.map(() => EMPTY) };
  return { rules, players: [player, player], circle, leather: rules.leather, tile: null, turn: 0, lastMover: 0, inHand: 0 };
}

/**
 * The opposite of `view`. Who moved last matters only for a tie, which `winner` settles.
 * @param {Ruleset} rules
 * @param {Pick<State, "turn" | "circle" | "leather" | "tile"> & {leather_due: boolean, winner?: number | null, players: (Omit<Player, "quilt"> & {quilt: string[]})[]}} position
 * @returns {State}
 */
export function load(rules, { turn, leather_due, circle, leather, tile, players: given, winner }) {
  const players = given.map(({ time, buttons, income, quilt }) => {
    return { time, buttons, income, quilt: [...quilt.join("")].map((mark) => (mark === "." ? EMPTY : CLOTH)) };
  });
  const [lastMover, inHand] = [turn ?? (winner === 0 ? 1 : 0), leather_due ? 1 : 0];
  return { rules, players, circle, leather: [...leather].sort((a, b) => a - b), tile, turn, lastMover, inHand };
}

/** @param {Ruleset} rules @param {number} start @param {number} end */
const paydays = (rules, start, end) => rules.paydays.filter((space) => start < space && space <= end);

/** Why a move is illegal, if it is. @param {State} state @param {Move} move @returns {Note | null} */
export function refusal(state, { action, patch: id, cells = [] }) {
  /** @param {string} rule @param {string} text */
  const no = (rule, text) => ({ rule, text });
  if (state.turn === null) return no("end.no-more-moves", "the game is over");
  const me = state.players[state.turn];
  const off = cells.find((cell) => !onQuilt(cell));
  const covered = cells.find((cell) => me.quilt[indexOf(cell)] !== EMPTY);
  if (action === "leather") {
    if (!state.inHand) return no("leather.only-when-due", `player ${state.turn} has no leather to sew on`);
    if (off) return no("leather.one-cell", `${cellName(off)} is off the quilt`);
    return covered ? no("leather.one-cell", `${cellName(covered)} is covered already`) : null;
  }
  if (state.inHand) return no("leather.at-once", `player ${state.turn} must sew on leather first`);
  if (action === "advance") return null;
  const patch = patchOf(state.rules, id);
  if (patch && !state.circle.includes(patch.id)) return no("buy.patch-leaves", `patch ${id} has been bought already`);
  if (!patch || !offer(state).includes(patch.id)) {
    return no("buy.next-three", `patch ${id} is not on offer; the offer is ${offer(state).join(", ") || "empty"}`);
  }
  if (patch.cost > me.buttons) {
    const why = `patch ${id} costs ${patch.cost} and player ${state.turn} has ${me.buttons}`;
    const pay = paydays(state.rules, me.time, me.time + patch.time).length * (me.income + patch.income);
    if (me.buttons + pay < patch.cost) return no("buy.afford", why);
    return no("buy.pay-first", `${why}; the payday of this move comes too late`);
  }
  if (off) return no("place.on-quilt", `${cellName(off)} is off the quilt`);
  if (!formsPatch(patch, cells)) {
    return no("place.whole-shape", `the cells do not form patch ${id}, ${patch.shape.join("/")}`);
  }
  return covered ? no("place.no-overlap", `${cellName(covered)} is covered already`) : null;
}

/** @param {Player} player @param {Cell} cell */
const isFree = (player, cell) => onQuilt(cell) && player.quilt[indexOf(cell)] === EMPTY;

/** The purchases of a patch on offer that the mover can pay for and fit. @param {State} state @param {number} id @returns {Move[]} */
export function placements(state, id) {
  const [me, patch] = [state.players[state.turn ?? 0], patchOf(state.rules, id)];
  if (!patch || patch.cost > me.buttons) return [];
  return [...orientations(patch).values()]
    .flatMap((cells) => CELLS.map((corner) => shifted(cells, corner)))
    .filter((cells) => cells.every((cell) => isFree(me, cell)))
    .map((cells) => ({ action: "buy", patch: id, cells }));
}

/** @param {State} state @returns {Move[]} */
export function legalMoves(state) {
  if (state.turn === null) return [];
  const me = state.players[state.turn];
  if (state.inHand) return CELLS.filter((cell) => isFree(me, cell)).map((cell) => ({ action: "leather", cells: [cell] }));
  return [{ action: "advance" }, ...offer(state).flatMap((id) => placements(state, id))];
}

/** The corner of a covered square, if there is one. @param {number[]} quilt @param {number} side */
export function squareOn(quilt, side) {
  const square = CELLS.filter((cell) => cell.every((n) => n < side));
  const corners = CELLS.filter((cell) => cell.every((n) => n + side <= SIDE));
  return corners.find((corner) => shifted(square, corner).every((cell) => quilt[indexOf(cell)] !== EMPTY));
}

/** The parts of a final score, and their sum. @param {State} state @param {number} seat */
export function score(state, seat) {
  const { buttons } = state.players[seat];
  const [tile, empty] = [state.tile === seat ? state.rules.tile_points : 0, emptyCells(state.players[seat])];
  return { buttons, tile, empty, total: buttons + tile - state.rules.empty_penalty * empty };
}

/** The last move brings the second token home, so on a tie its maker loses. @param {State} state */
export function winner(state) {
  const lead = score(state, 0).total - score(state, 1).total;
  return lead ? Number(lead < 0) : 1 - state.lastMover;
}

/** Plays a legal move. @param {State} before @param {Move} move @returns {{state: State, events: Note[]}} */
export function step(before, { action, patch: id, cells = [] }) {
  const { rules } = before;
  const seat = before.turn ?? 0;
  const me = { ...before.players[seat], quilt: [...before.players[seat].quilt] };
  const other = before.players[1 - seat];
  const state = { ...before, players: seat ? [other, me] : [me, other], lastMover: seat };
  /** @type {Note[]} */
  const events = [];
  /** @param {string} rule @param {string} deed */
  const tell = (rule, deed, who = seat) => events.push({ rule, text: `Player ${who} ${deed}.` });
  const [start, patch] = [me.time, action === "buy" ? patchOf(rules, id) : undefined];

  for (const cell of cells) me.quilt[indexOf(cell)] = patch ? patch.id : LEATHER;
  if (action === "leather") {
    state.inHand--;
    tell("leather.one-cell", `sews leather on ${cells.map(cellName)}`);
  } else {
    if (patch) {
      const place = before.circle.indexOf(patch.id);
      state.circle = [...before.circle.slice(place + 1), ...before.circle.slice(0, place)];
      me.buttons -= patch.cost;
      me.income += patch.income;
      tell("buy.pay", `pays ${counted(patch.cost, "button")} for patch ${id}`);
      tell("place.named-cells", `sews it on ${cells.map(cellName).join(" ")}`);
    }
    const aim = patch ? start + patch.time : other.time + 1;
    me.time = Math.min(aim, rules.last_space);
    const usual = patch ? "buy.time" : "advance.past-opponent";
    tell(aim > me.time ? "end.token-stops" : usual, `moves from space ${start} to ${me.time}`);
    if (!patch) {
      me.buttons += me.time - start;
      const takes = `takes ${counted(me.time - start, "button")} for the spaces moved`;
      tell(aim > me.time ? "end.advance-pay" : "advance.buttons", takes);
    }
  }
  if (state.tile === null && cells.length && squareOn(me.quilt, rules.tile_side)) {
    state.tile = seat;
    tell(patch ? "tile.award" : "tile.by-leather", `covers a ${rules.tile_side}×${rules.tile_side} square and takes the tile`);
  }
  for (let space = start + 1; space <= me.time; space++) {
    const landed = space === me.time;
    if (rules.paydays.includes(space)) {
      me.buttons += me.income;
      tell(landed ? "income.landing" : "income.passing", `collects ${counted(me.income, "button")} at the payday on ${space}`);
    }
    if (!state.leather.includes(space)) continue;
    state.leather = state.leather.filter((left) => left !== space);
    if (state.inHand < emptyCells(me)) {
      state.inHand++;
      tell(landed ? "leather.landing" : "leather.passing", `takes the leather on ${space}`);
    } else tell("leather.full-quilt", `has no room for the leather on ${space} and discards it`);
  }

  if (state.inHand) tell("leather.at-once", "must sew on the leather now");
  else if (me.time > other.time) {
    state.turn = 1 - seat;
    tell(action === "leather" ? "turn.after-leather" : "turn.behind-moves", "is behind and moves next", 1 - seat);
  } else if (me.time < other.time) tell("turn.again", "is still behind and moves again");
  else if (me.time < rules.last_space) tell("turn.top-moves", "is on top and moves again");
  else {
    state.turn = null;
    const victor = winner(state);
    const [won, lost] = [victor, 1 - victor].map((who) => score(state, who).total);
    if (won === lost) tell("score.tie", `finished first and wins the tie at ${won}`, victor);
    else tell("score.winner", `wins, ${won} to ${lost}`, victor);
  }
  return { state, events };
}

/** The state as the protocol and records write it. @param {State} state */
export function view(state) {
  const { turn, circle, leather, tile } = state;
  const players = state.players.map(({ time, buttons, income, quilt }) => {
    const marks = quilt.map((cell) => (cell === EMPTY ? "." : "#")).join("");
    return { time, buttons, income, quilt: marks.match(/.{9}/g) };
  });
  const scores = turn === null ? [0, 1].map((seat) => score(state, seat).total) : null;
  return { turn, leather_due: state.inHand > 0, circle, leather, tile, players, scores, winner: scores && winner(state) };
}
