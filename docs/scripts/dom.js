// What the site's scripts share. Text always goes in as text, never as markup.

export const ROOT = new URL("..", /** @type {HTMLScriptElement} */ (document.currentScript).src);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | URL | (() => unknown)>} attributes One named `on…` is a listener.
 * @param {(Node | string)[]} children
 */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, String(value));
  }
  node.append(...children);
  return node;
}

/** Whether a key is meant for a field or for the browser. @param {KeyboardEvent} event */
export function isSpokenFor(event) {
  const isTyping =
    event.target instanceof Element &&
    event.target.matches("input:not([type=range], [type=radio], [type=checkbox]), textarea, select, dialog *");
  return isTyping || event.altKey || event.ctrlKey || event.metaKey;
}

/** Keeps these with the page's place in the history, for Back and for a reload. @param {object} facts */
export function remember(facts, address = location.href) {
  history.replaceState({ ...history.state, ...facts }, "", address);
}

/** @param {string} text */
export async function copyText(text) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // There is no clipboard API on plain http.
    const field = element("textarea", { style: "position: fixed; top: 0; opacity: 0" }, text);
    document.body.append(field);
    field.select();
    document.execCommand("copy");
    field.remove();
  }
}
