// The dialog that shows what a save would change, and then saves.

import { act, here, show } from "./actions.js";
import { get, post } from "./api.js";
import { byId, h, render } from "./dom.js";
import { isGroup, keyOf, state } from "./state.js";

const LINE_CLASSES = { "+": "good", "-": "bad", "@": "muted" };

const dialog = byId("save-dialog");
const body = byId("review");
const confirm = byId("confirm");
let seal = "";

export function startSaving() {
  byId("save").addEventListener("click", review);
  confirm.addEventListener("click", save);
}

export function review() {
  wait("Inducing the wrapper from your marks…");
  dialog.showModal();
  act(async () => {
    const changes = await post("review");
    const waiting = state.view.entries
      .filter((entry) => entry.waiting && !entry.spec.lost && !isGroup(entry))
      .map((entry) => keyOf(entry.path));
    seal = changes.seal;
    render(
      body,
      changes.notes.map(warning),
      waiting.length > 0 &&
        h("p", { class: "notice warn" }, `Left out, because they have no mark: ${waiting.join(", ")}.`),
      h(
        "div",
        { class: "diffs" },
        diff(state.site.examples, changes.examples),
        diff("Wrapper", changes.wrapper),
      ),
    );
    confirm.textContent = changes.wrapper.length ? "Save new version" : "Save";
    confirm.hidden = false;
    confirm.focus();
  }, fail);
}

function save() {
  wait("Saving…");
  act(async () => {
    show(await post(here("save"), { seal }), { pick: null, armed: false });
    const { name, examples, command, notes } = await get("site");
    render(
      body,
      h(
        "p",
        { class: "notice good" },
        `Saved. Version ${state.view.version} is current, and the marks are in ${examples}.`,
      ),
      notes.map(warning),
      h("p", {}, "To extract every page:"),
      h("pre", { class: "command" }, `induction apply ${name}`),
      h("p", {}, "To get the same wrapper without this page:"),
      h("pre", { class: "command" }, command),
    );
    dialog.querySelector("[data-close]").focus();
  }, fail);
}

function wait(message) {
  confirm.hidden = true;
  render(body, h("p", { class: "empty" }, message));
}

const warning = (note) => h("p", { class: "notice warn" }, note);

const fail = (message) => render(body, h("p", { class: "notice bad" }, message));

/** A unified diff, without the two lines that name its files. */
function diff(title, lines) {
  const changed = lines.slice(2);
  const tally = (sign) => changed.filter((line) => line.startsWith(sign)).length;
  return h(
    "section",
    {},
    h(
      "h3",
      {},
      title,
      h("span", { class: "badge good" }, `+${tally("+")}`),
      h("span", { class: "badge bad" }, `−${tally("-")}`),
    ),
    h(
      "pre",
      { tabindex: 0 },
      changed.length ? changed.map((line) => h("div", { class: LINE_CLASSES[line[0]] }, line)) : "No change.",
    ),
  );
}
