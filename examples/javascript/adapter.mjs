// Serves patchwork.mjs over the protocol: patchwork-ref check --strict -- node examples/javascript/adapter.mjs
import { readFileSync, readdirSync } from "node:fs";
import { createInterface } from "node:readline";
import { legalMoves, load, moveText, newGame, refusal, shuffled, step, view } from "./patchwork.mjs";

const spec = (path) => new URL(`../../spec/${path}`, import.meta.url);
const read = (path) => JSON.parse(readFileSync(spec(path), "utf8"));
const original = { ...read("rulesets/original.json"), patches: read("patches.json") };
const editions = readdirSync(spec("rulesets")).map((file) => ({ ...original, ...read(`rulesets/${file}`) }));

let states = [];
function answer(request) {
  if (request.cmd === "hello") {
    const rulesets = editions.map((rules) => rules.name);
    return { protocol: 1, name: "patchwork.mjs", features: ["parts", "moves", "rejects", "deal", "undo", "load"], rulesets };
  }
  if (request.cmd === "moves") return { moves: legalMoves(states.at(-1)).map(moveText) };
  if (request.cmd === "undo") states.pop();
  else if (request.cmd === "play") {
    const why = refusal(states.at(-1), request);
    if (why) return { illegal: why.text };
    states.push(step(states.at(-1), request).state);
  } else {
    const rules = request.rules ?? editions.find((edition) => edition.name === request.ruleset);
    states = [request.cmd === "load" ? load(rules, request.state) : newGame(rules, request.circle ?? shuffled(rules))];
  }
  return { state: view(states.at(-1)) };
}

for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(answer(JSON.parse(line))));
}
