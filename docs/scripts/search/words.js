// Does what patchwork_ref/formats/words.py does, with the tables that it writes.

/**
 * @typedef {object} Tables
 * @property {[string, string][]} spellings
 * @property {string[]} endings
 * @property {Record<string, string[]>} phrases
 * @property {string[]} known
 * @property {string[]} words
 * @property {string[]} mistaken
 * @property {number} longestPhrase
 * @property {number} shortestMended
 */

/** @param {string} typed @param {string} word @param {string[]} mistaken */
function isSlip(typed, word, mistaken) {
  let shared = 0;
  while (shared < typed.length && typed[shared] === word[shared]) shared++;
  const [a, b] = [typed.slice(shared), word.slice(shared)];
  const isMistaken =
    a.slice(1) === b.slice(1) && mistaken.some((letters) => letters.includes(a[0]) && letters.includes(b[0]));
  return isMistaken || a.slice(1) === b || a === b.slice(1) || a[1] + a[0] + a.slice(2) === b;
}

/** How many letters are in one word and not the other. @param {string} a @param {string} b */
const unshared = (a, b) => 2 * new Set(a + b).size - new Set(a).size - new Set(b).size;

/** @param {Tables} tables */
export function language(tables) {
  const { spellings, endings, words, mistaken, longestPhrase, shortestMended } = tables;
  const [phrases, stems] = [new Map(Object.entries(tables.phrases)), new Set(tables.known)];
  /** @param {string} word */
  const stem = (word) => endings.reduce((rest, ending) => rest.replace(new RegExp(ending), ""), word);
  /** @param {string} word */
  const knows = (word) => stems.has(stem(word));

  /** @param {string} text @returns {string[]} */
  function wordsOf(text) {
    const plain = text
      .toLowerCase()
      .replaceAll("ß", "ss")
      .normalize("NFD")
      .replace(/[\u0300-\u036f]/g, "");
    const spelt = spellings.reduce(
      (rest, [pattern, spelling]) => rest.replace(new RegExp(pattern, "g"), spelling),
      plain,
    );
    return spelt.match(/[a-z0-9]+/g) ?? [];
  }

  /** @param {string} word */
  function mended(word) {
    if (knows(word) || word.length < shortestMended) return word;
    const slips = words.filter((other) => other[0] === word[0] && isSlip(word, other, mistaken));
    const [likeliest] = slips.sort((a, b) => unshared(a, word) - unshared(b, word));
    return likeliest ?? words.find((other) => other.startsWith(word)) ?? word;
  }

  return {
    /** @param {string} text */
    countKnown: (text) => wordsOf(text).filter(knows).length,
    /** The senses of each word or phrase. @param {string} text */
    read(text) {
      const rest = wordsOf(text).map(mended).map(stem);
      const found = [];
      while (rest.length) {
        let size = longestPhrase;
        while (size > 1 && !phrases.has(rest.slice(0, size).join(" "))) size--;
        const phrase = rest.splice(0, size).join(" ");
        found.push(phrases.get(phrase) ?? [phrase]);
      }
      return found.filter((senses) => senses.length);
    },
  };
}
