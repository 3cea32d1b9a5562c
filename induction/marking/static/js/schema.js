// The schema pane: each field with its value on this page, and the selected one's details.

import { act, edit, select, send } from "./actions.js";
import { details } from "./details.js";
import { byId, clip, count, focusKey, h, render } from "./dom.js";
import { isGroup, keyOf, litField, set, state, toneOf, valuesOf, watch } from "./state.js";

const pane = byId("schema");
let renaming = null;

export function startSchema() {
  watch(["view", "selected", "armed"], draw);
  watch(["selected", "pick"], () =>
    requestAnimationFrame(() => pane.querySelector(".selected")?.scrollIntoView({ block: "nearest" })),
  );
  watch(["hover"], light);
  pane.addEventListener("keydown", moveFocus);
}

export function startRenaming(key) {
  renaming = key;
  draw();
  focusKey(pane, "new name")?.select();
}

function draw() {
  const { entries, error, has_dropped } = state.view;
  // The members of a group that a schema has not found would only crowd out the rest.
  const isListed = ({ path, proposed, rules }) =>
    path.length === 1 || !proposed || rules.length > 0 || state.selected?.split(".")[0] === path[0];
  const [own, found] = [false, true].map((is) => entries.filter((entry) => entry.found === is && isListed(entry)));
  const discover = (on, label, title) =>
    h(
      "button",
      { class: "link", title, "data-key": "discover", onclick: () => edit({ edit: "discover", on }) },
      label,
    );
  render(
    pane,
    error && h("p", { class: "notice bad" }, error),
    own.map(drawEntry),
    !own.length &&
      h(
        "p",
        { class: "empty" },
        `Click a value on the page and name it.${found.length ? " Point at a found field to keep, rename or drop it." : ""}`,
      ),
    found.length > 0 &&
      h(
        "h3",
        { class: "row" },
        "Found by induction",
        discover(false, "Drop all", "Leave out every found field that you have not kept"),
      ),
    found.map(drawEntry),
    has_dropped && h("p", { class: "empty" }, discover(true, "Show all the fields that induction finds")),
  );
  light();
}

function drawEntry(entry) {
  const key = keyOf(entry.path);
  const isSelected = key === state.selected;
  return h(
    "div",
    {
      class: `entry ${toneOf(key)} ${isSelected ? "selected" : ""}`,
      "data-field": key,
      style: { marginLeft: `${14 * (entry.path.length - 1)}px` },
      onmouseenter: () => set({ hover: { field: key } }),
      onmouseleave: () => set({ hover: null }),
    },
    key === renaming ? nameForm(entry) : h("div", { class: "head" }, selector(entry, key), tools(entry, key)),
    entry.error && h("p", { class: "notice bad" }, entry.error),
    entry.options.length > 0 && h("div", { class: "chips options" }, optionButtons(entry)),
    isSelected && details(entry),
  );
}

/** The columns that a schema's field may mean. */
const optionButtons = (entry) => entry.options.map((own, at) => optionButton(entry, own, at));

function optionButton({ path, proposed, options }, { name, text, filled, taken }, option) {
  const isRepeat = options.findIndex((other) => other.text === text) < option;
  const verb = taken ? "Confirm" : "Take";
  return h(
    "button",
    {
      class: taken && !proposed ? "confirmed" : "",
      title: `${verb} ${name || "this column"}: a value on ${filled} of ${state.view.rows.length} pages\n${text}`,
      "aria-label": `${verb} ${clip(text, 40) || name} as ${keyOf(path)}`,
      "aria-pressed": String(taken),
      "data-key": `option ${keyOf(path)} ${option}`,
      onclick: () => edit({ edit: "choose", path, option }),
    },
    text && !isRepeat ? text : h("em", {}, name || "another"),
  );
}

function selector(entry, key) {
  const kind = isGroup(entry)
    ? entry.spec.many
      ? "repeated group"
      : "group"
    : entry.spec.many
      ? "list"
      : entry.spec.type;
  const isOn = key === state.selected && (state.armed || isGroup(entry));
  return h(
    "button",
    {
      class: "selector",
      "data-key": `field ${key}`,
      "aria-pressed": String(isOn),
      onclick: () => select(isOn ? null : key),
    },
    h("b", {}, entry.path.at(-1)),
    kind && kind !== entry.path.at(-1) && h("small", {}, kind),
    h("span", {}, glimpse(entry, valuesOf(key))),
  );
}

function glimpse(entry, values) {
  if (entry.waiting) return h("em", {}, "not marked yet");
  if (entry.proposed && !entry.rules.length) return h("em", {}, "not found");
  if (entry.options.some((option) => option.taken)) return entry.proposed && h("em", {}, "proposed");
  if (!values.length) return h("em", {}, entry.absent ? "absent here" : "empty here");
  if (isGroup(entry)) return count(values.length, "item");
  return [...new Set(values.slice(0, 5).map((value) => value.text))].join(" · ");
}

function tools({ path, found }, key) {
  const tool = (label, onclick) =>
    h(
      "button",
      { class: "link", "aria-label": `${label} ${key}`, "data-key": `${label} ${key}`, onclick },
      label,
    );
  return h(
    "span",
    { class: "tools" },
    found && path.length === 1 && tool("Keep", () => edit({ edit: "keep", path })),
    tool("Rename", () => startRenaming(key)),
    tool("Drop", () => edit({ edit: "drop", path })),
  );
}

function nameForm({ path }) {
  const close = (key) => {
    renaming = null;
    draw();
    focusKey(pane, `field ${key}`);
  };
  const onsubmit = (event) => {
    event.preventDefault();
    const name = event.target.elements.name.value.trim().replace(/\s+/g, "_");
    act(async () => {
      if (name !== path.at(-1)) await send([{ edit: "rename", path, name }]);
      close(keyOf(path.with(-1, name)));
    });
  };
  const onkeydown = (event) => event.key === "Escape" && close(keyOf(path));
  return h(
    "form",
    { class: "row", onsubmit, onkeydown },
    h("input", {
      name: "name",
      value: path.at(-1),
      required: true,
      autocomplete: "off",
      "aria-label": "New name",
      "data-key": "new name",
    }),
    h("button", { class: "primary" }, "Rename"),
  );
}

function light() {
  const key = litField();
  for (const entry of pane.querySelectorAll(".entry"))
    entry.classList.toggle("lit", entry.dataset.field === key);
}

function moveFocus({ key, target }) {
  const selectors = [...pane.querySelectorAll(".selector")];
  const step = { ArrowDown: 1, ArrowUp: -1 }[key];
  if (step && selectors.includes(target)) selectors[selectors.indexOf(target) + step]?.focus();
}
