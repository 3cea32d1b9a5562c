// The selected field's details: what it gives on this page, and what can be said about that.

import { act, armWaiting, configure, edit, moveOn, send } from "./actions.js";
import { openAdding } from "./adding.js";
import { clip, h } from "./dom.js";
import { entryOf, isGroup, isRepeated, isUnder, keyOf, state, valuesOf } from "./state.js";
import { FLAG_TONES } from "./table.js";

const SHOWN_VALUES = 50;
const TYPES = ["text", "number", "integer", "price", "currency", "date", "day", "url", "availability", "language", "period"];
const HABITS = {
  number: ["decimal", "Decimal mark", [".", ","]],
  price: ["decimal", "Decimal mark", [".", ","]],
  date: ["date_order", "Date order", ["DMY", "MDY", "YMD"]],
};

export function details(entry) {
  return h(
    "div",
    { class: "details" },
    !isGroup(entry) && [flag(entry), values(entry), typing(entry)],
    settings(entry),
    actions(entry),
  );
}

function cellOf(path) {
  const { rows, columns, page } = state.view;
  return rows.find((row) => row.page === page).cells[
    columns.findIndex((other) => keyOf(other) === keyOf(path))
  ];
}

/** Why the table flags the field on this page. */
function flag({ path, absent }) {
  const { flag, why } = cellOf(path);
  const place = isInItem(path) ? "in one item" : "on this page";
  if (absent && flag !== "missed") return h("p", { class: "notice good" }, `Marked as absent ${place}.`);
  return flag && h("p", { class: `notice ${FLAG_TONES[flag]}` }, `On this page: ${why}.`);
}

function values(entry) {
  const { path, marks, wrong } = entry;
  const given = valuesOf(keyOf(path)).map((value) => value.text);
  const texts = new Set([
    ...given.filter((text) => text === cellOf(path).suspect),
    ...given,
    ...marks,
    ...wrong,
  ]);
  const nodeOf = (text) => valuesOf(keyOf(path)).find((value) => value.text === text)?.nodes[0];
  const value = (text, at) => {
    const standing = wrong.includes(text) ? "wrong" : marks.includes(text) ? "marked" : "";
    const button = (label, change) =>
      h(
        "button",
        { class: "link", "data-key": `${label} ${at}`, onclick: () => change({ path, text }) },
        label,
      );
    return h(
      "li",
      { class: standing },
      h("span", { title: clip(text, 400) }, clip(text, 80)),
      standing === "marked" && button("Unmark", (about) => edit({ edit: "unmark", ...about })),
      standing !== "wrong" && button("Wrong", (about) => edit({ edit: "wrong", ...about })),
      isInItem(path) &&
        nodeOf(text) !== undefined &&
        button("Absent", () => edit({ edit: "absent", path, node: nodeOf(text) })),
    );
  };
  return texts.size > 0 && h("ul", { class: "values" }, [...texts].slice(0, SHOWN_VALUES).map(value));
}

function typing({ path }) {
  const onsubmit = (event) => {
    event.preventDefault();
    const text = event.target.elements.text.value;
    act(() => send([{ edit: "map", path, text }]).then(moveOn));
  };
  const input = {
    name: "text",
    required: true,
    autocomplete: "off",
    placeholder: "Or type the value, then Enter",
    "aria-label": "Type the value",
    "data-key": "typed",
  };
  return h("form", { class: "row", onsubmit }, h("input", input));
}

function settings(entry) {
  const { spec } = entry;
  const change = (changes) => edit(configure(entry, changes));
  const menu = (name, label, options) =>
    h(
      "select",
      {
        "aria-label": label,
        title: label,
        "data-key": name,
        onchange: ({ target }) => change({ [name]: target.value || null }),
      },
      options.map((value) => h("option", { value, selected: value === spec[name] }, value || "auto")),
    );
  const box = (name, label) =>
    h(
      "label",
      {},
      h("input", {
        type: "checkbox",
        checked: Boolean(spec[name]),
        "data-key": name,
        onchange: ({ target }) => change({ [name]: target.checked }),
      }),
      ` ${label}`,
    );
  const [habit, label, options] = HABITS[spec.type] ?? [];
  return h(
    "div",
    { class: "row wrap" },
    !isGroup(entry) && menu("type", "Type", TYPES),
    habit && menu(habit, label, ["", ...options]),
    box("many", isGroup(entry) ? "Repeated" : "List"),
    box("required", "Required"),
  );
}

function actions(entry) {
  const { path } = entry;
  const button = (label, title, onclick) => h("button", { title, "data-key": label, onclick }, label);
  const restart = () => act(() => send([{ edit: "clear", path }]).then(() => armWaiting(keyOf(path))));
  return h(
    "div",
    { class: "row wrap" },
    isGroup(entry) && button("Add member", "Add a field or a group to this group", () => openAdding(path)),
    canBeAbsent(entry) &&
      (isInItem(path)
        ? button("Absent in this item", "The item that you marked last has no such value (X)", markAbsent)
        : !entry.absent && button("Absent here", "This page has no such value (X)", markAbsent)),
    (entry.absent || entry.wrong.length > 0) &&
      button("Take back", "Forget what was said about this page", () => edit({ edit: "unmark", path })),
    !entry.waiting && button("Start over", "Forget its marks and rules, on every page", restart),
  );
}

export function markAbsent() {
  const entry = entryOf(state.selected);
  if (entry && canBeAbsent(entry))
    act(() => send([{ edit: "absent", path: entry.path }]).then(() => armWaiting()));
}

const isInItem = (path) => path.length > 1 && isRepeated(entryOf(keyOf(path.slice(0, -1))));

/** An item is known by the marks of its other members. */
const canBeAbsent = ({ path, waiting }) =>
  isInItem(path)
    ? state.view.entries.some((other) => other.marks.length && isUnder(other.path, keyOf(path.slice(0, -1))))
    : !waiting;
