// A starter adapter for patchwork-ref. Check it with: patchwork-ref check -- node adapter.mjs
import { createInterface } from "node:readline";

// Add "moves" once Game.moves lists every legal move, and "rejects" once Game refuses every illegal one.
const FEATURES = [];

// Throw this before changing anything.
class Illegal extends Error {}

// CONNECT YOUR ENGINE HERE. As it stands, this only knows how to advance.
// A cell is [row, column], both from 0 at the top left.
class Game {
  constructor(circle) {
    this.circle = circle;
    this.turn = 0;
    this.players = [0, 1].map(() => ({ time: 0, buttons: 5 }));
  }

  advance() {
    const [me, other] = [this.players[this.turn], this.players[1 - this.turn]];
    const end = Math.min(other.time + 1, 53);
    me.buttons += end - me.time;
    me.time = end;
    this.turn = other.time === 53 ? null : 1 - this.turn;
  }

  buy(patch, cells) {
    throw new Illegal("connect Game.buy to your engine");
  }

  leather(cell) {
    throw new Illegal("connect Game.leather to your engine");
  }

  moves() {
    return ["advance"];
  }

  // These fields are required. Add leather_due, circle, leather, tile, scores and winner, and each
  // player's income and quilt, to have more rules checked.
  state() {
    return { turn: this.turn, players: this.players };
  }
}

const readCell = (word) => [Number(word.slice(1)) - 1, word.charCodeAt(0) - "a".charCodeAt(0)];

function play(game, move) {
  const [kind, ...words] = move.split(" ");
  try {
    if (kind === "advance") game.advance();
    else if (kind === "buy") game.buy(Number(words[0]), words.slice(1).map(readCell));
    else game.leather(readCell(words[0]));
  } catch (error) {
    if (error instanceof Illegal) return { illegal: error.message };
    throw error;
  }
  return { state: game.state() };
}

let game;
const handlers = {
  hello: () => ({ protocol: 1, name: "my engine", features: FEATURES }),
  start: ({ circle }) => ({ state: (game = new Game(circle)).state() }),
  play: ({ move }) => play(game, move),
  moves: () => ({ moves: game.moves() }),
};

for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  // Standard output is for replies alone. Debug with console.error.
  console.log(JSON.stringify(handlers[request.cmd](request)));
}
