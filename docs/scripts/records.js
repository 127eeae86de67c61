// Games as records and as links. A game is {rules, circle, moves}, with each move as text.
const MAX_RECORD = 1_000_000;
const RULE_OF_CLAIM = {
  turn: "turn.behind-moves", leather_due: "leather.at-once", circle: "buy.token-moves", leather: "leather.spaces",
  tile: "tile.award", time: "buy.time", buttons: "buy.pay", income: "patch.income", quilt: "place.named-cells",
  scores: "score.buttons", winner: "score.winner",
};

function editionNamed(name) {
  const rules = EDITIONS.find((edition) => edition.name === String(name).trim().toLowerCase());
  if (!rules) throw new Error(`there is no edition "${String(name).slice(0, 80)}"`);
  return rules;
}

function lowerKeys(value) {
  if (Array.isArray(value)) return value.map(lowerKeys);
  if (!value || typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key.trim().toLowerCase(), lowerKeys(item)]));
}

/** The first game of a pasted file, and how many it holds. */
function readRecord(pasted) {
  const text = pasted.replace(/^\uFEFF/, "").trim();
  if (text.length > MAX_RECORD) throw new Error("it is over the limit of 1,000,000 characters");
  let records;
  try {
    records = [JSON.parse(text)].flat();
  } catch (error) {
    try {
      records = text.split(/[\r\n]+/).filter((line) => line.trim()).map((line) => JSON.parse(line));
    } catch {
      throw new Error(`it is not JSON: ${error.message}`);
    }
  }
  const record = lowerKeys(records[0]);
  if (!Array.isArray(record?.circle) || !Array.isArray(record.moves)) throw new Error("a record needs `circle` and `moves`");
  if ((record.format ?? 1) !== 1) throw new Error(`it has format ${record.format}, and this page reads format 1`);
  const moves = record.moves.map((item) => String(item?.move ?? item));
  const claims = record.moves.map((item) => item?.state);
  const result = { scores: record.scores ?? undefined, winner: typeof record.winner === "number" ? record.winner : undefined };
  return { rules: editionNamed(record.ruleset ?? "original"), circle: record.circle, moves, claims, result, count: records.length };
}

function wrongClaim(state, claim) {
  const normal = (key, value) =>
    JSON.stringify(
      key === "quilt" ? [value].flat().map((row) => String(row).replace(/[^.]/gu, "#"))
      : key === "leather" ? [value].flat().sort((a, b) => a - b)
      : value,
    );
  const truth = view(state);
  const parts = [["", truth, claim], ...truth.players.map((player, seat) => [`player ${seat}'s `, player, claim?.players?.[seat]])];
  for (const [whose, right, said] of parts) {
    for (const key of Object.keys(right).filter((key) => key !== "players")) {
      const value = said?.[key];
      const isLeftOut = value === undefined || (value === null && !["turn", "tile", "scores", "winner"].includes(key));
      // Engines differ on what comes before leather, so little is compared while it is due.
      if (isLeftOut || (state.inHand && !["turn", "leather_due"].includes(key))) continue;
      if (normal(key, value) !== normal(key, right[key])) {
        const text = `the record gives ${whose}${key} as ${normal(key, value).slice(0, 200)}, and the rules give ${normal(key, right[key])}`;
        return { rule: RULE_OF_CLAIM[key], text };
      }
    }
  }
  return null;
}

/** Plays a game as far as it is legal. Each frame has a state, and the move and events that led to it. */
function replay({ rules, circle, moves, claims = [], result = {} }) {
  const frames = [{ state: newGame(rules, circle), events: [] }];
  for (const [index, text] of moves.entries()) {
    let move;
    try {
      move = parseMove(text);
    } catch (error) {
      throw new Error(`move ${index + 1}: ${error.message}`);
    }
    const why = refusal(frames.at(-1).state, move);
    if (why) return { frames, problem: { ...why, text: `Move ${index + 1}, ${moveText(move)}, is illegal: ${why.text}.` } };
    frames.push({ move, ...step(frames.at(-1).state, move) });
    const wrong = wrongClaim(frames.at(-1).state, claims[index]);
    if (wrong) return { frames, problem: { ...wrong, text: `After move ${index + 1}, ${wrong.text}.` } };
  }
  const wrong = wrongClaim(frames.at(-1).state, result);
  return { frames, problem: wrong && { ...wrong, text: `At the end, ${wrong.text}.` } };
}

function recordOf(frames) {
  const [{ rules, circle }, { scores, winner: victor }] = [frames[0].state, view(frames.at(-1).state)];
  const moves = frames.slice(1).map((frame) => moveText(frame.move));
  return { format: 1, ruleset: rules.name, circle, moves, ...(scores && { scores, winner: victor }) };
}

function linkOf(frames, at) {
  const { ruleset, circle, moves } = recordOf(frames);
  return `#${new URLSearchParams({ edition: ruleset, circle: circle.join("."), moves: moves.join(".").replaceAll(" ", "-"), at })}`;
}

function gameOfLink(link) {
  const list = (name) => (link.get(name) ?? "").split(".").filter(Boolean);
  const moves = list("moves").map((move) => move.replaceAll("-", " "));
  return { rules: editionNamed(link.get("edition") ?? "original"), circle: list("circle").map(Number), moves };
}
