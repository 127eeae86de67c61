// The search box. Its index is loaded as a script, which works from disk too.
import { ROOT, element, isSpokenFor, remember } from "../dom.js";
import { searcher } from "./ranking.js";

/**
 * A rule or a part of a page, with the answer to each of its questions, or else with each of its sentences.
 * @typedef {{href: string, title: string, source: string, answers: string[], statements: string[]}} Shown
 * @typedef {{index: import("./ranking.js").Index, shown: Shown[]}} Loaded
 */

const ANSWERS_SHOWN = 5;
const NEAREST_SHOWN = 3;

const field = element("input", {
  type: "search",
  placeholder: "Can I flip a patch?",
  "aria-label": "Ask a question",
  autocomplete: "off",
});
const status = element("p", { role: "status" });
const results = element("ol", { class: "pw-results" });
const closer = element("button", { type: "button", onclick: dismiss }, "Close");
const dialog = element(
  "dialog",
  { class: "pw-search", "aria-label": "Search" },
  element("div", {}, field, closer),
  status,
  results,
);

/** @type {{search: ReturnType<typeof searcher>, shown: Shown[]} | null} */
let library = null;
/** @type {HTMLScriptElement | null} */
let loader = null;

function load() {
  const onload = () => {
    const { index, shown } = /** @type {{PATCHWORK_SEARCH: Loaded}} */ (/** @type {unknown} */ (window))
      .PATCHWORK_SEARCH;
    library = { search: searcher(index), shown };
    answer();
  };
  const onerror = () => {
    loader?.remove();
    loader = null;
    status.replaceChildren(
      "The search could not be loaded. ",
      element("button", { type: "button", onclick: answer }, "Try again"),
    );
  };
  loader ??= document.head.appendChild(
    element("script", { src: new URL("assets/search-index.js", ROOT), onload, onerror }),
  );
}

/** @param {string} text With code between backticks. */
const prose = (text) => text.split("`").map((part, n) => (n % 2 ? element("code", {}, part) : part));

/**
 * The question that matched is never shown, for it is not the reader's.
 * @param {Shown} entry @param {number} nearest @param {boolean} isAnswer
 */
function result({ href, title, source, answers, statements }, nearest, isAnswer) {
  const name = element("p", { class: "pw-source" }, element("strong", {}, title), " ", element("code", {}, source));
  const excerpt = answers.length ? (statements[0] ?? answers[nearest]) : statements[nearest];
  const lines =
    isAnswer && answers.length
      ? [element("p", { class: "pw-answer" }, ...prose(answers[nearest])), name]
      : [name, element("p", {}, ...prose(excerpt))];
  return element("li", {}, element("a", { href: new URL(href, ROOT), onclick: () => dialog.close() }, ...lines));
}

function answer() {
  const question = field.value.trim();
  if (!library) {
    status.textContent = "Loading…";
    return load();
  }
  const { search, shown } = library;
  // A page's questions and its prose can both match, and lead to one place.
  const hits = search(question).filter(
    (hit, n, all) => n === all.findIndex(({ entry }) => shown[entry].href === shown[hit.entry].href),
  );
  const answers = hits.filter((hit) => hit.answers).slice(0, ANSWERS_SHOWN);
  const listed = answers.length ? answers : hits.slice(0, NEAREST_SHOWN);
  results.replaceChildren(...listed.map((hit) => result(shown[hit.entry], hit.nearest, hit === answers[0])));
  if (!question) status.textContent = "Ask in your own words, in English, French or German.";
  else if (answers.length) status.textContent = "";
  else
    status.replaceChildren(
      element("strong", {}, "No rule that covers this was found."),
      hits.length ? " The nearest are:" : " Try other words.",
    );
}

function open() {
  if (!dialog.open) dialog.showModal();
  field.select();
  answer();
}

function dismiss() {
  remember({ question: null });
  dialog.close();
}

/** Back from a result returns to the question. */
function restore() {
  const question = history.state?.question;
  if (!question) return;
  field.value = question;
  open();
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  // The theme has keys of its own.
  event.stopPropagation();
  const stops = [field, ...results.querySelectorAll("a")];
  const place = stops.findIndex((stop) => stop === event.target);
  if (event.key === "ArrowDown") stops[place + 1]?.focus();
  else if (event.key === "ArrowUp") stops[place - 1]?.focus();
  // Enter follows an answer, but not what is merely nearest.
  else if (event.key === "Enter" && !place) stops[1]?.[status.textContent ? "focus" : "click"]();
  else if (event.key === "Escape") dismiss();
  else return;
  event.preventDefault();
}

export function addSearch() {
  const opener = element(
    "button",
    { type: "button", class: "pw-ask", "aria-keyshortcuts": "/", onclick: open },
    element("span", {}, "Search"),
  );
  document.querySelector(".md-header__inner")?.append(opener);
  document.body.append(dialog);
  for (const other of document.querySelectorAll("[data-ask]")) other.addEventListener("click", open);
  field.addEventListener("input", answer);
  results.addEventListener("click", () => remember({ question: field.value }));
  dialog.addEventListener("click", (event) => event.target === dialog && dismiss());
  dialog.addEventListener("keydown", onKey);
  window.addEventListener("pageshow", restore);
  window.addEventListener("popstate", () => {
    dialog.close();
    restore();
  });
  document.addEventListener(
    "keydown",
    (event) => {
      if (event.key !== "/" || isSpokenFor(event)) return;
      event.preventDefault();
      open();
    },
    true,
  );
}
