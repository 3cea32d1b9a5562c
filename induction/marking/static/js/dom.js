// Building the interface. Text only ever becomes text nodes, so nothing from a page is read as markup.

export const byId = (id) => document.getElementById(id);

/** An element. Keys that start with "on" are listeners; false and null leave an attribute or a child out. */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  fill(element, children);
  return element;
}

/** Replace the children. The focus stays with the control that has the same data-key. */
export function render(container, ...children) {
  const hadFocus = container !== document.activeElement && container.contains(document.activeElement);
  const { key } = document.activeElement?.dataset ?? {};
  container.replaceChildren();
  fill(container, children);
  if (hadFocus && key) focusKey(container, key);
}

export function focusKey(container, key) {
  const control = container.querySelector(`[data-key="${CSS.escape(key)}"]`);
  control?.focus();
  return control;
}

export function toast(message, { tone = "bad", lasting = false } = {}) {
  const close = h("button", { class: "quiet", "aria-label": "Dismiss", onclick: () => note.remove() }, "×");
  const note = h("div", { class: `toast ${tone}` }, h("span", {}, message), close);
  byId("toasts").append(note);
  if (!lasting) setTimeout(() => note.remove(), 8000);
}

export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

export const squeeze = (text) => text.replace(/\s+/g, " ").trim();

export const clip = (text, length) => (text.length > length ? `${text.slice(0, length)}…` : text);

function fill(element, children) {
  for (const child of children.flat(Infinity)) {
    if (child || child === 0) element.append(child);
  }
}
