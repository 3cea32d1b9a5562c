// The dialog that adds fields, lists, groups and repeated groups.

import { act, armWaiting, send } from "./actions.js";
import { byId } from "./dom.js";
import { entryOf, keyOf } from "./state.js";

const MAIN_LIST = "records";

const dialog = byId("add-dialog");
const form = dialog.querySelector("form");
const problem = form.querySelector(".notice");
const { kind, names, members } = form.elements;
let group = [];

export function startAdding() {
  byId("add").addEventListener("click", () => openAdding());
  form.querySelector("fieldset").addEventListener("change", adapt);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    act(add, (message) => Object.assign(problem, { textContent: message, hidden: false }));
  });
}

export function openAdding(path = []) {
  group = path;
  form.reset();
  problem.hidden = true;
  byId("add-title").textContent = path.length ? `Add to ${keyOf(path)}` : "Add to the schema";
  adapt();
  dialog.showModal();
}

const hasMembers = () => ["group", "repeated"].includes(kind.value);

const namesIn = ({ value }) =>
  value
    .split(",")
    .map((name) => name.trim().replace(/\s+/g, "_"))
    .filter(Boolean);

function adapt() {
  const canBeMain = kind.value === "repeated" && !group.length && entryOf(MAIN_LIST)?.found !== false;
  if (names.value === (canBeMain ? "" : MAIN_LIST)) names.value = canBeMain ? MAIN_LIST : "";
  byId("name-hint").textContent = canBeMain
    ? `“${MAIN_LIST}” makes it the page's main list`
    : hasMembers()
      ? ""
      : "or several, with commas between them";
  byId("members-line").hidden = !hasMembers();
  members.required = hasMembers();
}

async function add() {
  const shape = {
    many: ["list", "repeated"].includes(kind.value),
    members: hasMembers() ? namesIn(members) : [],
  };
  const paths = namesIn(names).map((name) => [...group, name]);
  if (!paths.length || (hasMembers() && !shape.members.length)) throw new Error("Type at least one name.");
  await send(paths.map((path) => ({ edit: "add", path, ...shape })));
  dialog.close();
  armWaiting(keyOf(paths[0]));
}
