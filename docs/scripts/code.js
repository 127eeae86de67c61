// Blocks of code, and other things too wide for the page.
import { copyText, element } from "./dom.js";

/** Of a session, only the commands are worth copying. @param {string} text */
function commandsOf(text) {
  const prompt = text.startsWith("$ ") ? /^\$ / : text.startsWith(">>> ") ? /^(>>>|\.\.\.)( |$)/ : null;
  const lines = text.trimEnd().split("\n");
  return (prompt ? lines.filter((line) => prompt.test(line)).map((line) => line.replace(prompt, "")) : lines).join(
    "\n",
  );
}

export function addCopyButtons() {
  for (const code of document.querySelectorAll("pre > code")) {
    const button = element("button", { type: "button", class: "pw-copy", "aria-live": "polite" }, "Copy");
    button.addEventListener("click", async () => {
      await copyText(commandsOf(code.textContent ?? ""));
      button.textContent = "Copied";
      setTimeout(() => (button.textContent = "Copy"), 1500);
    });
    code.parentElement?.before(element("div", { class: "pw-copy-row" }, button));
  }
}

/** What scrolls sideways must take the focus, or a keyboard cannot scroll it. */
export function letKeysScroll() {
  for (const part of document.querySelectorAll("main pre, main pre > code, main table, main div")) {
    const scrolls =
      part.scrollWidth > part.clientWidth && ["auto", "scroll"].includes(getComputedStyle(part).overflowX);
    if (scrolls) part.setAttribute("tabindex", "0");
  }
}
