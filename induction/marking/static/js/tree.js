// The tree pane: the nodes that lxml sees, folded, searchable, and the keyboard's way to pick one.

import { pickNode } from "./actions.js";
import { byId, clip, count, h, render, squeeze } from "./dom.js";
import { revealInPage } from "./page.js";
import { keyOf, lineage, set, state, toneOf, watch } from "./state.js";

const MAX_MATCHES = 200;
const INDENT_PX = 11;
const UNSEARCHED = new Set(["script", "style"]);

const tree = byId("tree");
const search = byId("search");
let children = [];
let unfolded = new Set();
let peeked = new Set(); // Unfolded only until the pointer moves on, so that hovering leaves no clutter.
let rows = []; // The numbers of the nodes that have a row, from the top.
let cursor = 0;

export function startTree() {
  watch(["nodes"], reset);
  watch(["view"], draw);
  watch(["pick"], () => state.pick && moveTo(rowFor(state.pick.node)));
  watch(["hover"], followHover);
  search.addEventListener("input", draw);
  search.addEventListener("keydown", (event) => {
    if (!["Enter", "ArrowDown"].includes(event.key) || !rows.length) return;
    event.preventDefault();
    tree.focus();
    walkTo(rows[0]);
  });
  tree.addEventListener("keydown", onKey);
  tree.addEventListener("mouseleave", () => set({ hover: null }));
}

export function labelOf({ tag, attributes = {} }) {
  const [name] = squeeze(attributes.class ?? "").split(" ");
  return tag + (attributes.id ? `#${attributes.id}` : name ? `.${name}` : "");
}

function reset() {
  children = state.nodes.map(() => []);
  state.nodes.forEach(
    (node, number) => (node.tag || node.text.trim()) && children[node.parent]?.push(number),
  );
  cursor = Math.max(
    0,
    state.nodes.findIndex((node) => node.tag === "body"),
  );
  const [first] = state.view.values.flatMap((value) => value.nodes);
  unfolded = new Set([0, cursor, ...(first === undefined ? [] : lineage(first).slice(1))]);
  peeked = new Set();
  tree.scrollTo(0, 0);
}

/** An element that holds nothing but text shares its row with that text. */
const isLeaf = (number) => children[number].length < 2 && !state.nodes[children[number][0]]?.tag;

const isOpen = (number) => (unfolded.has(number) || peeked.has(number)) && !isLeaf(number);

function rowFor(number) {
  const { tag, parent } = state.nodes[number];
  return !tag && isLeaf(parent) ? parent : number;
}

function draw() {
  const query = squeeze(search.value).toLowerCase();
  const listed = query ? matches(query) : outline();
  const fields = new Map(
    state.view.values.flatMap(({ path, nodes }) => nodes.map((number) => [rowFor(number), path])),
  );
  rows = listed.slice(0, query ? MAX_MATCHES : undefined).map(([number]) => number);
  render(
    tree,
    rows.map((number, at) => drawRow(number, listed[at][1], fields.get(number), !query && !isLeaf(number))),
    query &&
      h(
        "p",
        { class: "empty" },
        `${count(listed.length, "node")}${listed.length > rows.length ? `; the first ${rows.length} are shown` : ""}`,
      ),
  );
  showCursor();
  light();
}

function outline() {
  const listed = [];
  const pending = [[0, 0]];
  while (pending.length) {
    const [number, depth] = pending.pop();
    listed.push([number, depth]);
    if (!isOpen(number)) continue;
    for (const child of children[number].toReversed()) pending.push([child, depth + 1]);
  }
  return listed;
}

function matches(query) {
  const found = new Set();
  state.nodes.forEach(({ tag, text = "", parent, json, attributes = {} }, number) => {
    const names = tag && [
      tag,
      `#${attributes.id}`,
      ...(attributes.class ?? "").split(/\s+/).map((name) => `.${name}`),
    ];
    const texts = tag
      ? [...Object.values(attributes), ...(json ? [json, text] : [])]
      : UNSEARCHED.has(state.nodes[parent].tag)
        ? []
        : [squeeze(text)];
    const isNamed =
      tag && names.some((name) => [name, tag + name].some((form) => form.toLowerCase() === query));
    if (isNamed || texts.some((own) => own.toLowerCase().includes(query))) found.add(rowFor(number));
  });
  return [...found].map((number) => [number, 0]);
}

function drawRow(number, depth, field, folds) {
  const node = state.nodes[number];
  const text = node.tag && !node.json
    ? isLeaf(number) && (state.nodes[children[number][0]]?.text ?? node.attributes?.content)
    : node.text;
  const onFold = (event) => {
    event.stopPropagation();
    fold(number, !isOpen(number));
  };
  return h(
    "div",
    {
      id: `node-${number}`,
      role: "treeitem",
      "aria-level": depth + 1,
      "aria-expanded": folds && String(isOpen(number)),
      style: { paddingLeft: `${4 + depth * INDENT_PX}px` },
      onmousemove: () => state.hover?.node !== number && set({ hover: { node: number, from: "tree" } }),
      onclick: (event) => pick(number, event),
    },
    h("i", folds ? { class: "fold", onclick: onFold } : {}),
    node.tag && h("span", { class: node.json ? "key" : "tag" }, node.json && !folds && !depth ? node.json : labelOf(node)),
    field && h("span", { class: `badge ${toneOf(keyOf(field))}` }, field.at(-1)),
    text && h("span", { class: "text" }, clip(squeeze(text), 60)),
  );
}

function pick(number, { shiftKey }) {
  revealInPage(number);
  pickNode(number, { asItem: shiftKey });
}

function fold(number, open) {
  peeked.delete(number);
  unfolded[open ? "add" : "delete"](number);
  draw();
}

function onKey(event) {
  const at = rows.indexOf(cursor);
  const action = {
    ArrowDown: () => walkTo(rows[at + 1]),
    ArrowUp: () => walkTo(rows[at - 1]),
    Home: () => walkTo(rows[0]),
    End: () => walkTo(rows.at(-1)),
    ArrowRight: () => (isOpen(cursor) ? walkTo(rows[at + 1]) : fold(cursor, true)),
    ArrowLeft: () => (isOpen(cursor) ? fold(cursor, false) : walkTo(state.nodes[cursor].parent)),
    Enter: () => pick(cursor, event),
  }[event.key];
  if (!action) return;
  event.preventDefault();
  action();
}

function walkTo(number) {
  if (!rows.includes(number)) return;
  moveTo(number);
  revealInPage(number);
  set({ hover: { node: number, from: "tree" } });
}

function moveTo(number) {
  cursor = number;
  reveal(number);
  for (const at of peeked) unfolded.add(at);
  showCursor();
}

function reveal(number) {
  const folded = lineage(number)
    .slice(1)
    .filter((at) => !unfolded.has(at));
  if (folded.join() !== [...peeked].join()) {
    peeked = new Set(folded);
    draw();
  }
  const row = byId(`node-${number}`);
  row?.scrollIntoView({ block: "nearest" });
  if (row) tree.scrollLeft = parseInt(row.style.paddingLeft) - 5 * INDENT_PX;
}

function showCursor() {
  tree.querySelector("[aria-selected]")?.removeAttribute("aria-selected");
  byId(`node-${cursor}`)?.setAttribute("aria-selected", "true");
  tree.setAttribute("aria-activedescendant", `node-${cursor}`);
  describe(cursor);
}

function hoveredRows() {
  const { node, field } = state.hover ?? {};
  const values = state.view.values.filter(({ path }) => keyOf(path) === field);
  return (node === undefined ? values.flatMap((value) => value.nodes) : [node]).map(rowFor);
}

function followHover() {
  const [first] = hoveredRows();
  if (first !== undefined && state.hover.from !== "tree") reveal(first);
  light();
  describe(first ?? cursor);
}

function light() {
  for (const row of tree.querySelectorAll(".lit")) row.classList.remove("lit");
  for (const number of hoveredRows()) byId(`node-${number}`)?.classList.add("lit");
}

function describe(number) {
  const { tag, json, entropy, noise } = state.nodes[number];
  const facts = [
    json ? "key in embedded JSON" : tag ? `element <${tag}>` : "text node",
    noise && "noise",
    entropy !== undefined && `entropy ${entropy}`,
  ];
  const path = json ?? `/${lineage(number).reverse().map(stepTo).join("/")}`;
  const code = h("code", { title: path }, path);
  render(byId("node-path"), h("b", {}, facts.filter(Boolean).join(" · ")), code);
  code.scrollTop = code.scrollHeight;
}

function stepTo(number) {
  const { tag, parent } = state.nodes[number];
  let position = 0;
  let twins = 0;
  for (
    let at = parent + 1;
    at < state.nodes.length && (at === 0 || state.nodes[at].parent >= parent);
    at += 1
  ) {
    if (state.nodes[at].parent === parent && state.nodes[at].tag === tag) twins += 1;
    if (at === number) position = twins;
  }
  return (tag ?? "text()") + (twins > 1 ? `[${position}]` : "");
}
