// The games that this browser keeps. Each has a key of its own, so two tabs never overwrite each other's.
// A game's name is all that it takes to open it: its link, or the text that was pasted.
import { gameLink } from "./links.js";
import { summary } from "./parts.js";

/** @typedef {{name: string, at: number, about: string, time: number, isStored: boolean}} Kept */

const PREFIX = "patchwork-ref game ";
/** Those that the browser refused to store last until the page is left. @type {Map<string, Kept>} */
const unstored = new Map();

/** @param {import("./table.js").Opened} opened */
export const nameOf = ({ frames, pasted }) => pasted ?? gameLink(frames);

/** Whether one game is the other, or goes on from it. @param {string} name @param {string} other */
const contains = (name, other) =>
  name === other || (other.startsWith("#") && name.startsWith(other.endsWith("=") ? other : `${other}.`));

/** @param {string} key @returns {Kept[]} */
function read(key) {
  try {
    const { at, about, time } = JSON.parse(localStorage.getItem(key) ?? "");
    return [{ name: key.slice(PREFIX.length), at, about, time, isStored: true }];
  } catch {
    return [];
  }
}

function storedKeys() {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
  } catch {
    return [];
  }
}

/** The latest first. */
export const keptGames = () => [...unstored.values(), ...storedKeys().flatMap(read)].sort((a, b) => b.time - a.time);

/** @param {Kept} game */
export function forget({ name, isStored }) {
  if (isStored) localStorage.removeItem(PREFIX + name);
  else unstored.delete(name);
}

/** Says whether the browser stored it. @param {Omit<Kept, "isStored">} game */
export function store({ name, at, about, time }) {
  try {
    localStorage.setItem(PREFIX + name, JSON.stringify({ at, about, time }));
    unstored.delete(name);
    return true;
  } catch {
    unstored.set(name, { name, at, about, time, isStored: false });
    return false;
  }
}

/** A game takes the place of its own beginnings. Says whether it will outlast the page. @param {import("./table.js").Opened} opened */
export function keep(opened) {
  const [name, others] = [nameOf(opened), keptGames()];
  if (others.some((other) => other.isStored && other.name !== name && contains(other.name, name))) return true;
  const about = `${opened.pasted ? "Pasted: " : ""}${summary(opened.frames)}`;
  const isStored = store({ name, at: opened.at, about, time: Date.now() });
  const beginnings = others.filter((other) => other.name !== name && contains(name, other.name));
  beginnings.filter((other) => isStored || !other.isStored).forEach(forget);
  return isStored;
}
