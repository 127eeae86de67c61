// The board of the Play page. Every rule is the engine's; this only draws, and turns input into moves.
const part = (name) => document.getElementById(`pw-${name}`);
const ruleLink = (rule) => element("a", { href: new URL(`rules/${rule.split(".")[0]}.html#${rule}`, ROOT) }, TITLES[rule]);
const note = ({ rule, text }) => [text, " ", ...(rule ? [ruleLink(rule)] : [])];

let frames = [];
let at = 0;
// The piece in hand: a patch's id, how it lies, and the cell under its middle.
let hand = { patch: null, flip: false, turns: 0, cell: [4, 4] };
let isAimed = false;

const current = () => frames[at].state;

function planned() {
  const patch = patchOf(current().rules, hand.patch);
  if (!patch) return current().inHand ? { action: "leather", cells: [hand.cell] } : null;
  const cells = figure(patch, hand.flip, hand.turns);
  const [row, column] = cells[Math.floor(cells.length / 2)];
  // No column lies left of a, so a patch cannot be named there.
  return { action: "buy", patch: patch.id, cells: shifted(cells, [hand.cell[0] - row, Math.max(0, hand.cell[1] - column)]) };
}

function say(message, isRefusal = false) {
  part("message").replaceChildren(...(message ? note(message) : []));
  part("message").classList.toggle("pw-refused", isRefusal);
}

function goTo(index) {
  at = Math.max(0, Math.min(frames.length - 1, index));
  hand = { ...hand, patch: null, flip: false, turns: 0 };
  isAimed = false;
  history.replaceState(null, "", linkOf(frames, at));
  say(null);
  draw();
}

function attempt(move) {
  if (!move) return say({ text: current().turn === null ? "The game is over." : "Choose a patch first, or advance." });
  const why = refusal(current(), move);
  if (why) return say({ ...why, text: `Not allowed: ${why.text}.` }, true);
  frames = [...frames.slice(0, at + 1), { move, ...step(current(), move) }];
  goTo(at + 1);
}

function load(game, index = Infinity) {
  const played = replay(game);
  frames = played.frames;
  part("edition").value = game.rules.name;
  goTo(index);
  if (played.problem) say(played.problem, true);
  return !played.problem;
}

function guarded(what, work) {
  try {
    work();
  } catch (error) {
    if (!frames.length) load({ rules: EDITIONS[0], circle: shuffled(EDITIONS[0]), moves: [] });
    say({ text: `${what} cannot be used: ${error.message}.` }, true);
  }
  part("message").scrollIntoView({ block: "nearest" });
}

function hold(changes) {
  if (!planned() && !changes.patch && !changes.cell) return say({ text: "Choose a patch first." });
  hand = { ...hand, ...changes };
  say(null);
  draw();
}

const ACTIONS = {
  turn: () => hold({ turns: (hand.turns + 1) % 4 }),
  // What is seen is mirrored left to right, however it has been turned.
  flip: () => hold({ flip: !hand.flip, turns: (4 - hand.turns) % 4 }),
  place: () => attempt(planned()),
  advance: () => attempt({ action: "advance" }),
  undo: () => {
    frames = frames.slice(0, Math.max(1, at));
    goTo(at - 1);
  },
  first: () => goTo(0),
  back: () => goTo(at - 1),
  next: () => goTo(at + 1),
  last: () => goTo(Infinity),
  shuffle: () => guarded("That circle", () => {
    const rules = editionNamed(part("edition").value);
    const first = part("first").value.split(/[\s,]+/).filter(Boolean).map(Number);
    const stranger = first.find((id, place) => !patchOf(rules, id) || first.indexOf(id) < place);
    if (stranger !== undefined) throw new Error(`give each patch once, by its number from 1 to ${rules.patches.length}`);
    load({ rules, circle: circleStarting(rules, [...first, ...shuffled(rules)]), moves: [] });
  }),
  check: () => guarded("That record", () => {
    const game = readRecord(part("record").value);
    const which = game.count > 1 ? ` This is the first of its ${game.count} games.` : "";
    if (load(game)) say({ text: `The record is legal, and all that it claims is right: ${counted(game.moves.length, "move")}.${which}` });
  }),
  save: () => {
    part("record").value = JSON.stringify(recordOf(frames));
    const file = URL.createObjectURL(new Blob([`${part("record").value}\n`], { type: "application/json" }));
    element("a", { href: file, download: "patchwork-game.json" }).click();
  },
  link: () => copyText(location.href).then(() => say({ text: "The link to this position has been copied." })),
};

function shapePicture(cells) {
  const boxes = cells.map(([r, c]) => element("rect", { x: c * 9 + 1, y: r * 9 + 1, width: 8, height: 8 }));
  const [height, width] = [0, 1].map((axis) => 9 * Math.max(...cells.map((cell) => cell[axis])) + 10);
  return element("svg", { width, height, viewBox: `0 0 ${width} ${height}`, "aria-hidden": "true", fill: "currentColor" }, ...boxes);
}

function touched(cell) {
  // The first touch aims, and a second on the same cell sews.
  if (isAimed && planned() && String(cell) === String(hand.cell)) return ACTIONS.place();
  isAimed = true;
  hold({ cell });
}

function quiltOf(state, seat) {
  const [player, isMover] = [state.players[seat], state.turn === seat];
  const aimed = new Set(isMover && (hand.patch || isAimed) ? planned()?.cells.filter(onQuilt).map(indexOf) : []);
  const latest = new Set(state.lastMover === seat ? frames[at].move?.cells?.map(indexOf) : []);
  const cells = CELLS.map((cell, index) => {
    const piece = player.quilt[index];
    const classes = [piece === LEATHER ? "pw-leather" : piece ? `pw-cloth${piece % 7}` : "", aimed.has(index) && (piece ? "pw-clash" : "pw-aimed"), latest.has(index) && "pw-latest"];
    const label = `${cellName(cell)}, ${piece === LEATHER ? "leather" : piece ? `patch ${piece}` : "empty"}${aimed.has(index) ? ", under the piece in hand" : ""}`;
    const look = { class: classes.filter(Boolean).join(" ") };
    const text = aimed.has(index) ? (piece ? "×" : "•") : piece === LEATHER ? "L" : String(piece || "");
    if (!isMover) return element("span", look, text);
    const isCursor = index === indexOf(hand.cell);
    const input = { type: "button", tabindex: isCursor ? 0 : -1, "aria-label": label, "data-focus": isCursor && "cursor" };
    return element("button", { ...look, ...input, onclick: () => touched(cell) }, text);
  });
  const heading = (text) => element("i", { "aria-hidden": "true" }, text);
  const grid = [heading(""), ...[..."abcdefghi"].map(heading), ...cells.flatMap((cell, n) => (n % SIDE ? [cell] : [heading(String(n / SIDE + 1)), cell]))];
  const facts = `Space ${player.time}, ${counted(player.buttons, "button")}, income ${player.income}${state.tile === seat ? ", the tile" : ""}`;
  const label = `Player ${seat}'s quilt, ${counted(emptyCells(player), "empty cell")}`;
  return element(
    "div",
    { class: isMover ? "pw-mover" : "" },
    element("p", {}, element("strong", {}, `Player ${seat}. `), facts),
    element("div", { class: "pw-quilt", role: isMover ? "group" : "img", "aria-label": label }, ...grid),
  );
}

function trackOf(state) {
  const order = [1 - state.lastMover, state.lastMover];
  return Array.from({ length: state.rules.last_space + 1 }, (_, space) => {
    const marks = `${state.rules.paydays.includes(space) ? "●" : ""}${state.leather.includes(space) ? "L" : ""}`;
    const here = (at ? order : [1, 0]).filter((seat) => state.players[seat].time === space);
    return element("span", {}, `${space}`, element("small", {}, marks), ...here.map((seat) => element("b", { class: `pw-cloth${seat}` }, `${seat}`)));
  });
}

function sums(state) {
  const signed = (number) => String(number).replace("-", "−");
  const lines = [0, 1].map((seat) => {
    const { buttons, tile, empty, total } = score(state, seat);
    const bonus = tile ? ` + ${tile} for the tile` : "";
    const text = `Player ${seat}: ${counted(buttons, "button")}${bonus} − ${state.rules.empty_penalty} × ${counted(empty, "empty cell")} = ${signed(total)}`;
    return { text, rule: "score.empty-cells" };
  });
  return lines.map((line) => element("p", {}, ...note(line)));
}

function draw() {
  const [state, focused] = [current(), document.activeElement?.dataset?.focus];
  const isOnTop = state.players[0].time === state.players[1].time && at;
  part("status").textContent =
    state.turn === null ? `The game is over, and player ${winner(state)} wins.`
    : `Player ${state.turn}${isOnTop ? ", on top," : ""} to ${state.inHand ? "sew on leather: choose a cell" : "move"}.`;
  part("sums").replaceChildren(...(state.turn === null ? sums(state) : []));
  part("offer").replaceChildren(
    ...offer(state).map((id, place) => {
      const [patch, isHeld] = [patchOf(state.rules, id), id === hand.patch];
      return element(
        "button",
        { type: "button", "aria-pressed": String(isHeld), "data-focus": `offer${place}`, onclick: () => choose(place) },
        shapePicture(isHeld ? figure(patch, hand.flip, hand.turns) : figure(patch, false, 0)),
        element("strong", {}, `Patch ${id}`),
        `cost ${patch.cost}, time ${patch.time}, income ${patch.income}`,
      );
    }),
  );
  part("quilts").replaceChildren(quiltOf(state, 0), quiltOf(state, 1));
  part("track").replaceChildren(...trackOf(state));
  part("circle").replaceChildren(
    ...state.circle.slice(offer(state).length).map((id) => element("span", {}, shapePicture(figure(patchOf(state.rules, id), false, 0)), `${id}`)),
  );
  const story = (frame, number) => [element("strong", {}, `Move ${number}: ${moveText(frame.move)}`), element("ul", {}, ...frame.events.map((event) => element("li", {}, ...note(event))))];
  part("latest").replaceChildren(...(at ? story(frames[at], at) : []));
  part("log").replaceChildren(...frames.slice(1, at).flatMap((frame, index) => story(frame, index + 1)));
  Object.assign(part("slider"), { max: frames.length - 1, value: at });
  part("count").textContent = `${at} / ${frames.length - 1}`;
  if (focused) (part("board").querySelector(`[data-focus="${focused}"]`) ?? part("status")).focus({ preventScroll: true });
}

function choose(place) {
  const id = offer(current())[place];
  if (id === undefined) return;
  // A patch that cannot be bought at all is refused now, not after it has been placed.
  const why = refusal(current(), { action: "buy", patch: id, cells: [[0, 0]] });
  if (why && !why.rule.startsWith("place.")) return say({ ...why, text: `Not allowed: ${why.text}.` }, true);
  hold({ patch: id, flip: false, turns: 0 });
  if (!legalMoves(current()).some((move) => move.patch === id)) say({ rule: "buy.must-fit", text: `Patch ${id} fits nowhere on this quilt.` }, true);
}

document.addEventListener("keydown", (event) => {
  const isOurs = event.target === document.body || part("board").contains(event.target);
  if (!isOurs || isTyping(event) || hasModifier(event)) return;
  const arrow = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
  const isOnQuilt = event.target.dataset?.focus === "cursor";
  const action = ACTIONS[{ r: "turn", f: "flip", a: "advance", u: "undo", enter: isOnQuilt && "place" }[event.key.toLowerCase()]];
  const focusQuilt = () => part("board").querySelector('[data-focus="cursor"]')?.focus();
  if (arrow && (isOnQuilt || planned())) {
    isAimed = true;
    hold({ cell: hand.cell.map((n, axis) => Math.max(0, Math.min(SIDE - 1, n + arrow[axis]))) });
    focusQuilt();
  } else if (/^[1-9]$/.test(event.key)) {
    choose(event.key - 1);
    focusQuilt();
  } else if (action) action();
  else return;
  event.preventDefault();
  event.stopPropagation();
}, true);

function openLink() {
  const link = new URLSearchParams(location.hash.slice(1));
  const example = EXAMPLES.find(({ name }) => name === link.get("example"));
  if (example) {
    load({ ...example, rules: editionNamed(example.ruleset) }, example.at);
    say({ text: example.caption, rule: example.rule });
    if (example.refused) attempt(parseMove(example.refused));
  } else if (link.has("circle")) guarded("That link", () => load(gameOfLink(link), Number(link.get("at") ?? Infinity) || 0));
  else if (!frames.length) load({ rules: EDITIONS[0], circle: shuffled(EDITIONS[0]), moves: [] });
}

part("edition").append(...EDITIONS.map(({ name }) => element("option", {}, name)));
part("example").append(...EXAMPLES.map(({ name, rule, caption }) => element("option", { value: name }, `${TITLES[rule]}: ${caption}`)));
part("example").addEventListener("change", (event) => {
  history.replaceState(null, "", `#example=${event.target.value}`);
  openLink();
});
part("slider").addEventListener("input", (event) => goTo(event.target.valueAsNumber));
for (const button of document.querySelectorAll("[data-do]")) button.addEventListener("click", ACTIONS[button.dataset.do]);
window.addEventListener("hashchange", openLink);
openLink();
