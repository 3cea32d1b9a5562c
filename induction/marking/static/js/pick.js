// The card for a picked node: which of its values is meant, and which field takes it.

import { act, asList, mark, repick } from "./actions.js";
import { byId, clip, focusKey, h, render } from "./dom.js";
import { entryOf, fieldAt, isGroup, isRepeated, keyOf, lineage, set, state, toneOf, watch } from "./state.js";
import { labelOf } from "./tree.js";

const CRUMBS = 3;

const card = byId("pick");
let cameFrom = null;
let typed = {}; // What was entered for the pick, which outlasts a change of its node or value.

export function startPick() {
  watch(["pick"], draw);
  card.addEventListener(
    "input",
    ({ target }) => (typed[target.name] = target.type === "checkbox" ? target.checked : target.value),
  );
  card.addEventListener("submit", (event) => {
    event.preventDefault();
    const entered = Object.fromEntries(new FormData(card));
    act(() => name(entered)).then((done) => done && cameFrom?.focus());
  });
}

function draw() {
  const { pick } = state;
  card.hidden = !pick;
  if (!pick || pick.marked) typed = {};
  if (!pick) return;
  if (!card.contains(document.activeElement))
    cameFrom = document.activeElement === byId("tree") ? byId("tree") : null;
  const chosen = pick.choices[pick.chosen];
  const key = pick.marked && keyOf(pick.marked.path);
  render(
    card,
    h(
      "div",
      { class: "row" },
      h("h3", {}, key ? ["Marked as ", h("span", { class: `badge ${toneOf(key)}` }, key)] : "Picked"),
      h(
        "button",
        { type: "button", class: "quiet", "aria-label": "Close", onclick: () => set({ pick: null }) },
        "×",
      ),
    ),
    crumbs(chosen?.node ?? pick.node),
    pick.choices.length > 1 && h("div", { class: "chips" }, pick.choices.map(choiceButton)),
    chosen
      ? h("blockquote", {}, clip(chosen.text, 300))
      : h("p", { class: "muted" }, "This holds no text and no attribute."),
    chosen && (pick.marked ? bothButton(pick) : naming(pick)),
  );
  if (!pick.marked) focusName();
}

const focusName = () => focusKey(card, "name")?.select();

function crumbs(number) {
  const line = lineage(number)
    .filter((at) => state.nodes[at].tag)
    .slice(0, CRUMBS)
    .reverse();
  const crumb = (at) =>
    h(
      "button",
      {
        type: "button",
        class: "quiet",
        title: `Pick this ${state.nodes[at].tag}`,
        onclick: () => repick({ number: at }),
        onmouseenter: () => set({ hover: { node: at } }),
        onmouseleave: () => set({ hover: null }),
      },
      labelOf(state.nodes[at]),
    );
  return h("div", { class: "crumbs" }, line.map(crumb));
}

function choiceButton({ label, text }, chosen) {
  const attributes = {
    type: "button",
    title: clip(text, 200),
    "data-key": `choice ${chosen}`,
    onclick: () => repick({ chosen }),
  };
  return h("button", { ...attributes, "aria-pressed": String(chosen === state.pick.chosen) }, label);
}

/** A second mark on a page replaces the first, unless the two turn out to be a list. */
function bothButton(pick) {
  const entry = entryOf(keyOf(pick.marked.path));
  const [earlier] = pick.marked.earlier;
  if (isRepeated(entry) || !earlier || entry.marks.includes(earlier)) return null;
  const onclick = () => act(() => mark(pick, entry.path, [asList(entry)], true));
  return h("button", { type: "button", onclick }, `Keep “${clip(earlier, 20)}” too, as a list`);
}

function naming(pick) {
  const last = entryOf(state.selected);
  const names = state.view.entries
    .filter((entry) => !isGroup(entry))
    .map((entry) => h("option", { value: keyOf(entry.path) }));
  const suggested = fieldAt(pick.node) ?? (entryOf(pick.name)?.found === false ? "" : pick.name);
  const extend = () => act(() => mark(pick, last.path, last.path.length > 1 ? [] : [asList(last)]));
  return [
    h(
      "div",
      { class: "row" },
      h("input", {
        name: "name",
        value: typed.name ?? suggested,
        list: "names",
        required: true,
        autocomplete: "off",
        placeholder: "Field name",
        "aria-label": "Field name",
        "data-key": "name",
      }),
      h(
        "label",
        {},
        h("input", { type: "checkbox", name: "many", checked: typed.many, onclick: focusName }),
        " List",
      ),
      h("button", { class: "primary" }, "Mark"),
    ),
    h("datalist", { id: "names" }, names),
    last?.marks.length > 0 &&
      isLikeMarked(pick, last) &&
      h("button", { type: "button", onclick: extend }, `Another item of ${state.selected}`),
  ];
}

/** Whether the picked element is of the kind that the field's values are in. */
function isLikeMarked(pick, entry) {
  const kind = (number) =>
    lineage(number)
      .map((at) => state.nodes[at].tag)
      .filter(Boolean)
      .join();
  return state.view.values.some(
    ({ path, nodes }) =>
      keyOf(path) === keyOf(entry.path) && nodes.some((number) => kind(number) === kind(pick.node)),
  );
}

async function name({ name, many }) {
  const key = name.trim().replace(/\s+/g, "_");
  const entry = entryOf(key);
  const path = entry?.path ?? key.split(".");
  const before = entry ? (many ? [asList(entry)] : []) : [{ edit: "add", path, many: Boolean(many) }];
  await mark(state.pick, path, before);
}
