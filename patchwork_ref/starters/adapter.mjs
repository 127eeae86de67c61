// A starter adapter for patchwork-ref. Check it with: patchwork-ref check -- node adapter.mjs
import { Console } from "node:console";
import { createInterface } from "node:readline";

// ---- FILL THIS IN. As it stands, it only knows how to advance. ----

const FEATURES = [
  "parts", // `play` gets each move taken apart. Keep this one.
  // "moves", // Game.moves lists every legal move: checks what the engine allows.
  // "rejects", // Game.play refuses every illegal move: checks what it forbids.
  // "deal", // new Game(undefined) shuffles by itself: checks the shuffle. Use "deal-only" if it takes no circle.
  // "undo", // Game.undo takes a move back: checks make and unmake, or clone.
  // "load", // Game.load starts from any position: shorter failures, and one fault hides fewer rules.
];
// Your own table and ids, such as [{ id: 0, cost: 2, time: 1, income: 0, shape: ["##"] }, ...].
// Every id below is then yours, and `flip` and `turns` start from your shapes. With null, they are ours.
const PATCHES = null;

// Throw this before changing anything.
class Illegal extends Error {}

class Game {
  // The first three patches of the circle are on offer.
  constructor(circle) {
    this.turn = 0;
    this.players = [0, 1].map(() => ({ time: 0, buttons: 5 }));
  }

  // `action` is advance, buy or leather. Use whichever of the other parts your engine takes:
  // patch or offer (its place in the circle), and cells or row, column, flip and turns. All count from 0.
  // Mirror left to right if `flip`, then turn clockwise; row and column are the top left of the box round it.
  // An illegal move may lack a part, such as `turns` for cells of another shape: refuse that one.
  play({ action, patch, offer, cells, row, column, flip, turns }) {
    if (action !== "advance") throw new Illegal("connect Game.play to your engine");
    const [me, other] = [this.players[this.turn], this.players[1 - this.turn]];
    const end = Math.min(other.time + 1, 53);
    me.buttons += end - me.time;
    me.time = end;
    this.turn = other.time === 53 ? null : 1 - this.turn;
  }

  // Each is an object of parts, such as { action: "buy", offer: 0, cells: [[0, 0], [0, 1]] }.
  moves() {
    return [{ action: "advance" }];
  }

  undo() {}

  // Only for "load". The position is as in `state` below. Take each player's `quilt` and `income`, or else sew
  // their `pieces`, which are moves as in `play`. No leather is due. On a shared space the player to move is on top,
  // and one on space 53 got there first.
  static load({ turn, circle, leather, tile, players }) {
    const game = new Game(circle);
    game.turn = turn;
    game.players = players.map(({ time, buttons }) => ({ time, buttons }));
    return game;
  }

  state() {
    return {
      turn: this.turn, // Required: 0, 1, or null once the game is over.
      players: this.players.map((player) => ({
        time: player.time, // Required.
        buttons: player.buttons, // Required.
        // income: 0, // Names a wrong income at once, not at the next payday.
        // quilt: Array(9).fill("........."), // Checks sewing. "." is empty.
      })),
      // scores: null, winner: null, // Check scoring and ties. null until the end.
      // tile: null, // Checks the 7×7 tile: its holder.
      // circle: [], // Checks the neutral token: the patches left, from just after it. `deal` needs it.
      // leather: [], leather_due: false, // Name leather faults exactly: the spaces left; sew one now.
    };
  }
}

// ---- The loop. It needs no change. ----

// Standard output is for replies alone, so whatever the engine logs goes to standard error.
globalThis.console = new Console(process.stderr);

let game;
function answer(request) {
  if (request.cmd === "hello") return { protocol: 1, name: "my engine", features: FEATURES, patches: PATCHES };
  if (request.cmd === "moves") return { moves: game.moves() };
  try {
    if (request.cmd === "play") game.play(request);
    else if (request.cmd === "undo") game.undo();
    else if (request.cmd === "load") game = Game.load(request.state);
    else game = new Game(request.circle);
  } catch (error) {
    if (error instanceof Illegal) return { illegal: error.message };
    throw error;
  }
  return { state: game.state() };
}

for await (const line of createInterface({ input: process.stdin })) {
  process.stdout.write(`${JSON.stringify(answer(JSON.parse(line)))}\n`);
}
// A timer or a socket of the engine's would keep Node running.
process.stdout.write("", () => process.exit());
