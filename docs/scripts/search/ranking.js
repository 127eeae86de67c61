// Does what `Index.search` of patchwork_ref/formats/search.py does, on the index that it builds.
import { language } from "./words.js";

/**
 * @typedef {object} Entry
 * @property {Record<string, number>} names
 * @property {string[]} needs
 * @property {number} shown
 * @property {string[][]} sentences
 * @property {Record<string, number>} presence
 */
/**
 * @typedef {object} Index
 * @property {Entry[]} entries
 * @property {import("./words.js").Tables[]} languages
 * @property {Record<string, number>} weights
 * @property {number} unknown
 * @property {number} answers
 * @property {number} mentions
 * @property {number} longestQuestion
 */

/** @param {Record<string, number>} table @param {string} term @param {number} otherwise */
const lookUp = (table, term, otherwise) => (Object.hasOwn(table, term) ? table[term] : otherwise);

/** @param {number} score */
const rounded = (score) => Math.round(score * 1e6) / 1e6;

/** @param {Index} index */
export function searcher(index) {
  const languages = index.languages.map(language);
  /** @param {string[]} terms */
  const weight = (terms) => terms.reduce((sum, term) => sum + lookUp(index.weights, term, index.unknown), 0);
  /** @param {string[][]} asked */
  const weightOfAsked = (asked) => weight(asked.map((senses) => senses[0]));

  /** @param {string} question */
  function read(question) {
    const known = languages.map(({ countKnown }) => countKnown(question));
    const found = languages[known.indexOf(Math.max(...known))].read(question);
    return [...new Map(found.map((senses) => [String(senses), senses])).values()];
  }

  /** @param {string[][]} asked @param {string[]} sentence */
  function likeness(asked, sentence) {
    const met = asked.filter((senses) => senses.some((term) => sentence.includes(term)));
    const terms = new Set(met.flatMap((senses) => senses.filter((term) => sentence.includes(term)).slice(0, 1)));
    return (weightOfAsked(met) + weight([...terms])) / (weightOfAsked(asked) + weight(sentence));
  }

  /** @param {Entry} entry @param {string[][]} asked @param {string} name */
  function hit({ names, needs, shown, sentences, presence }, asked, name) {
    if (Object.hasOwn(names, name)) return { score: 1, nearest: names[name], answers: true };
    const isMeant = !needs.length || asked.flat().some((term) => needs.includes(term));
    if (!asked.length || !isMeant) return { score: 0, nearest: 0, answers: false };
    const shares = asked.map(
      (senses) => weightOfAsked([senses]) * Math.max(...senses.map((term) => lookUp(presence, term, 0))),
    );
    const alike = sentences.map((sentence) => rounded(likeness(asked, sentence)));
    const whole = weightOfAsked(asked);
    const mentioned = weightOfAsked(asked.filter((senses) => senses.some((term) => Object.hasOwn(presence, term))));
    const score = rounded((shares.reduce((sum, share) => sum + share) / whole + Math.max(...alike)) / 2);
    const best = Math.max(...alike.slice(0, shown));
    return {
      score,
      nearest: alike[alike.length - 1] > best ? 0 : alike.indexOf(best),
      answers: score >= index.answers && mentioned / whole >= index.mentions,
    };
  }

  /** The hits, best first. `entry` counts the entries that can be shown. @param {string} question */
  return (question) => {
    const asked = read(question.slice(0, index.longestQuestion));
    const [uncovered, ...hits] = index.entries.map((entry) => hit(entry, asked, question.trim().toLowerCase()));
    const found = hits.map((hit, entry) => ({ ...hit, entry })).filter(({ score }) => score);
    found.sort((a, b) => b.score - a.score);
    return found.map((hit) => ({ ...hit, answers: found[0].answers && hit.answers && hit.score >= uncovered.score }));
  };
}
