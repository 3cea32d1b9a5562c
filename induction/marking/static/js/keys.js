// The keyboard's shortcuts, and the dialog that lists them.

import { edit, select, travel, turnPage } from "./actions.js";
import { openAdding } from "./adding.js";
import { markAbsent } from "./details.js";
import { byId, h, render } from "./dom.js";
import { TABS } from "./results.js";
import { review } from "./saving.js";
import { startRenaming } from "./schema.js";
import { entryOf, set, state } from "./state.js";
import { checkNext } from "./table.js";

const onSelected = (action) => () => state.selected && action(entryOf(state.selected));

const SHORTCUTS = {
  "/": ["Search the tree", () => byId("search").select()],
  T: ["Go to the tree: arrows move and fold, Enter picks", () => byId("tree").focus()],
  F: [
    "Go to the fields: arrows move, Enter selects",
    () => byId("schema").querySelector(".selector")?.focus(),
  ],
  A: ["Add a field or a group", () => openAdding()],
  R: ["Rename the selected field", onSelected(() => startRenaming(state.selected))],
  X: ["The selected field is absent on this page", markAbsent],
  Delete: ["Drop the selected field", onSelected(({ path }) => edit({ edit: "drop", path }))],
  N: ["Open the page most worth checking", checkNext],
  "[": ["Previous page", () => turnPage(-1)],
  "]": ["Next page", () => turnPage(1)],
  "Ctrl+Z": ["Undo", () => travel("undo")],
  "Ctrl+Shift+Z": ["Redo", () => travel("redo")],
  "Ctrl+S": ["Review and save", () => review()],
  Escape: ["Stop marking, and close the picked value", () => select(null)],
  "?": ["This list", () => byId("help-dialog").showModal()],
};
const ALSO = {
  "1 to 5": "The tabs of the results",
  "Shift+click": "Add an item to the selected field, making it a list",
};

export function startKeys() {
  const lines = [
    ...Object.entries(SHORTCUTS).map(([key, [meaning]]) => [key, meaning]),
    ...Object.entries(ALSO),
  ];
  render(
    byId("keys"),
    lines.map(([key, meaning]) => [h("dt", {}, h("kbd", {}, key)), h("dd", {}, meaning)]),
  );
  byId("help").addEventListener("click", SHORTCUTS["?"][1]);
  document.addEventListener("keydown", onKey);
}

export function onKey(event) {
  if (!state.view || !event.key || event.altKey || document.querySelector("dialog[open]")) return;
  const name = nameOf(event);
  const isTyping =
    event.target.ownerDocument === document && event.target.matches("select, input:not([type=checkbox])");
  if (isTyping && !["Escape", "Ctrl+S"].includes(name)) return;
  const tab = Object.keys(TABS)[Number(name) - 1];
  const action = tab ? () => set({ tab }) : SHORTCUTS[name]?.[1];
  if (!action) return;
  event.preventDefault();
  if (isTyping) event.target.blur();
  action();
}

function nameOf({ key, ctrlKey, metaKey, shiftKey }) {
  const plain = key.length === 1 ? key.toUpperCase() : key;
  return ctrlKey || metaKey ? `Ctrl+${shiftKey ? "Shift+" : ""}${plain}` : plain;
}
