// The search box. It owes nothing to the theme, and loads its index as a script, which works from disk too.
const RULES_SHOWN = 6;
const PAGES_SHOWN = 3;

const field = element("input", {
  type: "search",
  placeholder: "Can I flip a patch?",
  "aria-label": "Ask a question about the rules",
  autocomplete: "off",
});
const results = element("ol", { class: "pw-results" });
const count = element("p", { role: "status" });
const close = element("button", { type: "button", onclick: () => dialog.close() }, "Close");
const dialog = element("dialog", { class: "pw-search", "aria-label": "Search" }, element("div", {}, field, close), count, results);
let find = null;

function showResults() {
  const question = field.value.trim();
  const hits = find && question ? find(question) : [];
  results.replaceChildren(
    ...hits.map(({ href, title, id, excerpt }) =>
      element(
        "li",
        {},
        element("a", { href: new URL(href, ROOT), onclick: () => dialog.close() }, element("strong", {}, title), " ", element("code", {}, id), element("p", {}, excerpt)),
      ),
    ),
  );
  count.textContent = !question ? "Ask in your own words." : !find ? "Loading…" : hits.length ? "" : "Nothing was found. Try other words.";
}

let loader = null;
function openSearch() {
  loader ??= document.head.appendChild(
    element("script", {
      src: new URL("assets/search-index.js", ROOT),
      onload: () => {
        const { rules, pages, shown } = window.PATCHWORK_SEARCH;
        const [inRules, inPages] = [rules, pages].map(searcher);
        find = (question) => {
          const found = inPages(question).slice(0, PAGES_SHOWN);
          // A page whose very heading was typed is what was wanted.
          const named = found.filter((key) => shown[key].title.toLowerCase() === question.toLowerCase());
          const [best, ...others] = inRules(question).slice(0, RULES_SHOWN);
          return [...new Set([best, ...named, ...others, ...found])].filter(Boolean).map((key) => shown[key]);
        };
        showResults();
      },
    }),
  );
  if (!dialog.open) dialog.showModal();
  field.select();
  showResults();
}

field.addEventListener("input", showResults);
dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
dialog.addEventListener("keydown", (event) => {
  // The theme and the board have keys of their own.
  event.stopPropagation();
  const stops = [field, ...results.querySelectorAll("a")];
  const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (move) stops[stops.indexOf(event.target) + move]?.focus();
  else if (event.key === "Enter" && event.target === field) stops[1]?.click();
  else if (event.key === "Escape") dialog.close();
  else return;
  event.preventDefault();
});
document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !isTyping(event) && !hasModifier(event)) {
    event.preventDefault();
    openSearch();
  }
}, true);
for (const opener of document.querySelectorAll("[data-ask]")) opener.addEventListener("click", openSearch);
const opener = element("button", { type: "button", class: "pw-ask", "aria-keyshortcuts": "/", onclick: openSearch }, "Search");
document.body.append(element("div", { role: "search" }, opener, dialog));
