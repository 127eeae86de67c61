// Does what `Index.search` of patchwork_ref/formats/search.py does, on the index that it builds.
function searcher(index) {
  const endings = index.endings.map(([pattern, ending]) => [new RegExp(pattern), ending]);
  const [synonyms, rarity] = [index.synonyms, index.rarity].map((table) => new Map(Object.entries(table)));
  const [fillers, words] = [new Set(index.fillers), new Set(index.words)];
  const sum = (terms, weigh = () => 1) => terms.reduce((total, term) => total + rarity.get(term) * weigh(term), 0);

  const stems = (text) =>
    (text.toLowerCase().replace(/(\d)\s*[x×*]\s*(\d)/g, "$1x$2").match(/[a-z0-9]+/g) ?? []).map((word) =>
      endings.reduce((stem, [pattern, ending]) => stem.replace(pattern, ending), word),
    );
  const shortened = (text) => [text, ...[...text].map((_, n) => text.slice(0, n) + text.slice(n + 1))];
  const isSlip = (typed, word) => typed[0] === word[0] && shortened(typed).some((text) => shortened(word).includes(text));
  const spelt = (word) =>
    words.has(word) || word.length < 4
      ? word
      : (index.words.find((known) => word.length > 4 && isSlip(word, known)) ??
        index.words.find((known) => known.startsWith(word)) ??
        word);

  function terms(list) {
    const found = [];
    for (let start = 0; start < list.length; ) {
      const size = [5, 4, 3, 2].find((n) => synonyms.has(list.slice(start, start + n).join(" "))) ?? 1;
      const phrase = list.slice(start, start + size).join(" ");
      if (!fillers.has(phrase)) found.push(synonyms.get(phrase) ?? phrase);
      start += size;
    }
    return found;
  }

  return (question) => {
    const asked = [...new Set(terms(stems(question.slice(0, 500)).map(spelt)))].filter((term) => rarity.has(term));
    const whole = sum(asked);
    const scores = index.keys.map((_, n) => {
      const presence = index.presence[n];
      const overall = sum(asked, (term) => (Object.hasOwn(presence, term) ? presence[term] : 0)) / whole;
      const alike = index.sentences[n].map((own) => (2 * sum(asked, (term) => own.includes(term))) / (whole + sum(own)));
      const score = (1 - index.bestSentence) * overall + index.bestSentence * Math.max(...alike);
      return Math.round(index.weights[n] * score * 1e6) || 0;
    });
    const ranked = [...scores.keys()].filter((n) => scores[n]).sort((a, b) => scores[b] - scores[a]);
    const exact = index.keys.filter((key) => key === question.trim().toLowerCase());
    return [...new Set([...exact, ...ranked.map((n) => index.keys[n])])];
  };
}
