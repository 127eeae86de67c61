// A copy button for each block of code. Of a session, it copies the commands alone.
function commandsOf(text) {
  const prompt = text.startsWith("$ ") ? /^\$ / : text.startsWith(">>> ") ? /^(>>>|\.\.\.)( |$)/ : null;
  const lines = text.trimEnd().split("\n");
  return (prompt ? lines.filter((line) => prompt.test(line)).map((line) => line.replace(prompt, "")) : lines).join("\n");
}

for (const code of document.querySelectorAll("pre > code")) {
  const button = element("button", { type: "button", class: "pw-copy", "aria-live": "polite" }, "Copy");
  button.addEventListener("click", async () => {
    await copyText(commandsOf(code.textContent));
    button.textContent = "Copied";
    setTimeout(() => { button.textContent = "Copy"; }, 1500);
  });
  code.parentElement.before(element("div", { class: "pw-copy-row" }, button));
}

// What scrolls sideways must take the focus, or a keyboard cannot scroll it.
function letKeysScroll() {
  for (const part of document.querySelectorAll("main pre, main pre > code, main table, main div")) {
    const scrolls = part.scrollWidth > part.clientWidth && ["auto", "scroll"].includes(getComputedStyle(part).overflowX);
    if (scrolls) part.tabIndex = 0;
  }
}
letKeysScroll();
window.addEventListener("load", letKeysScroll);
window.addEventListener("resize", letKeysScroll);
document.addEventListener("toggle", letKeysScroll, true);
