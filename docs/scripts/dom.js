// What the site's scripts share. Text always goes in as text, never as markup.
const ROOT = new URL("..", document.currentScript.src);

function element(tag, attributes = {}, ...children) {
  const isDrawing = ["svg", "rect"].includes(tag);
  const node = isDrawing ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...children);
  return node;
}

const isTyping = (event) => event.target.matches?.("input, textarea, select, [contenteditable]");
const hasModifier = (event) => event.altKey || event.ctrlKey || event.metaKey;

async function copyText(text) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // There is no clipboard API on plain http.
    const field = element("textarea", {}, text);
    document.body.append(field);
    field.select();
    document.execCommand("copy");
    field.remove();
  }
}
