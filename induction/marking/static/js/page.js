// The page pane: the archived page in a sandboxed frame, and what the pointer does there.

import { act, pickNode } from "./actions.js";
import { drawBoxes } from "./boxes.js";
import { byId, h, squeeze } from "./dom.js";
import { onKey } from "./keys.js";
import { buildReplica } from "./replica.js";
import { entryOf, isGroup, lineage, set, state, valuesOf, watch } from "./state.js";

// A page is shrunk to show its desktop layout whole, but no further than its text can be read.
const DESKTOP_PX = 940;
const MIN_SCALE = 0.7;
// Text that varies this much from page to page is the page's own.
const CONTENT_ENTROPY = 0.8;

let frame = null;
let copies = [];
let numbers = new Map();
let drawing = 0;
let hasMarked = false;

export function startPage() {
  watch(["nodes"], () => act(load));
  watch(["view", "hover", "pick", "selected", "trial"], redraw);
  watch(["selected"], revealSelected);
  watch(["view", "selected", "armed"], drawPrompt);
  byId("overlay").addEventListener("change", redraw);
  byId("styles").addEventListener("change", applyStyles);
  new ResizeObserver(fit).observe(byId("viewport"));
}

/** Scroll the page until the node, or the nearest shown element around it, is in sight. */
export function revealInPage(number) {
  const element = lineage(number)
    .map((at) => copies[at])
    .find((copy) => copy?.getClientRects?.().length);
  if (!element || number === 0) return;
  const { top, bottom } = element.getBoundingClientRect();
  const { innerHeight, scrollY } = frame.contentWindow;
  if (top > innerHeight - 24 || bottom < 24) frame.contentWindow.scrollTo(0, scrollY + top - innerHeight / 3);
}

async function load() {
  const scrolled = frame?.contentWindow.scrollY ?? 0;
  frame?.remove();
  copies = [];
  frame = h("iframe", {
    title: "Archived page",
    sandbox: "allow-same-origin",
    tabindex: -1,
    src: `archive/${state.view.page}/`,
  });
  await new Promise((resolve) => {
    frame.addEventListener("load", resolve, { once: true });
    byId("stage").prepend(frame);
  });
  copies = buildReplica(frame, state.nodes);
  numbers = new Map();
  copies.forEach((copy, number) => numbers.set(copy, number));
  listen(frame.contentDocument);
  applyStyles();
  frame.contentWindow.scrollTo(0, scrolled);
  // Without its style sheets, a page may open with screens of menus.
  if (!scrolled)
    revealInPage(
      Math.max(
        0,
        state.nodes.findIndex(({ entropy }) => entropy > CONTENT_ENTROPY),
      ),
    );
  revealSelected();
}

function listen(page) {
  for (const type of ["click", "auxclick", "dragstart"])
    page.addEventListener(type, (event) => event.preventDefault());
  page.addEventListener("mouseup", pickUnderPointer);
  page.addEventListener(
    "mouseover",
    ({ target }) => numbers.has(target) && set({ hover: { node: numbers.get(target) } }),
  );
  page.documentElement.addEventListener("mouseleave", () => set({ hover: null }));
  page.addEventListener("keydown", onKey);
  page.addEventListener("scroll", redraw, true);
  page.addEventListener("load", redraw, true);
  // Shift would stretch the last selection over to this click.
  page.addEventListener("mousedown", () => page.getSelection().removeAllRanges());
}

function pickUnderPointer(event) {
  // A double click selects a word, unless its first click has marked a field already.
  if (event.detail < 2) hasMarked = state.armed;
  if (event.button !== 0 || (event.detail > 1 && hasMarked)) return;
  const selection = frame.contentDocument.getSelection();
  const part = squeeze(selection.toString());
  const node = part ? selection.getRangeAt(0).commonAncestorContainer : (textUnder(event) ?? event.target);
  const isScrollbar = event.target === copies[0] && !part;
  selection.removeAllRanges();
  if (numbers.has(node) && !isScrollbar) pickNode(numbers.get(node), { part, asItem: event.shiftKey });
}

function textUnder({ target, clientX: x, clientY: y }) {
  const range = frame.contentDocument.createRange();
  return [...target.childNodes].find((child) => {
    if (child.nodeType !== Node.TEXT_NODE || !child.data.trim()) return false;
    range.selectNodeContents(child);
    return [...range.getClientRects()].some(
      (box) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom,
    );
  });
}

function revealSelected() {
  const [value] = valuesOf(state.selected);
  if (value?.nodes.length && !state.pick) revealInPage(value.nodes[0]);
}

function applyStyles() {
  for (const sheet of frame.contentDocument.styleSheets) sheet.disabled = !byId("styles").checked;
  fit();
}

function fit() {
  if (!copies.length) return;
  const { clientWidth, clientHeight } = byId("viewport");
  const { style } = byId("stage");
  const resize = (scale) =>
    Object.assign(style, {
      width: `${clientWidth / scale}px`,
      height: `${clientHeight / scale}px`,
      transform: `scale(${scale})`,
    });
  const scaleFor = (width) => Math.max(MIN_SCALE, Math.min(1, clientWidth / width));
  resize(scaleFor(DESKTOP_PX));
  const root = frame.contentDocument.scrollingElement ?? copies[0];
  resize(scaleFor(frame.clientWidth + root.scrollWidth - root.clientWidth));
  redraw();
}

function redraw() {
  cancelAnimationFrame(drawing);
  drawing = requestAnimationFrame(() => drawBoxes(copies));
}

function drawPrompt() {
  const entry = entryOf(state.selected);
  const prompt = byId("prompt");
  prompt.classList.toggle("armed", state.armed);
  if (!state.armed || !entry || isGroup(entry)) {
    prompt.replaceChildren(h("span", {}, "Click a value, or select part of a text, to make it a field."));
    return;
  }
  const wanted = !entry.spec.many ? "the value of" : entry.marks.length ? "another item of" : "an item of";
  const done = h("button", { title: "Esc", onclick: () => set({ armed: false }) }, "Done");
  prompt.replaceChildren(h("span", {}, `Click ${wanted} `, h("b", {}, entry.path.join(" › "))), done);
}
