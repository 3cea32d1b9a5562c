// Starting the panes, and the header above them.

import { act, openPage, refresh, travel, turnPage } from "./actions.js";
import { startAdding } from "./adding.js";
import { get } from "./api.js";
import { byId, count, h, render, toast } from "./dom.js";
import { startKeys } from "./keys.js";
import { startPage } from "./page.js";
import { startPick } from "./pick.js";
import { startResults } from "./results.js";
import { startSaving } from "./saving.js";
import { startSchema } from "./schema.js";
import { set, state, watch } from "./state.js";
import { startTable } from "./table.js";
import { startTree } from "./tree.js";

function startHeader() {
  watch(["view"], drawHeader);
  document.addEventListener("visibilitychange", () => state.view && !document.hidden && refresh());
  byId("previous").addEventListener("click", () => turnPage(-1));
  byId("next").addEventListener("click", () => turnPage(1));
  byId("pages").addEventListener("change", ({ target }) => openPage(Number(target.value)));
  for (const step of ["undo", "redo"]) byId(step).addEventListener("click", () => travel(step));
  for (const button of document.querySelectorAll("[data-close]")) {
    button.addEventListener("click", () => button.closest("dialog").close());
  }
}

function drawHeader() {
  const { page, version, unsaved, can_undo, can_redo } = state.view;
  byId("pages").value = page;
  byId("undo").disabled = !can_undo;
  byId("redo").disabled = !can_redo;
  byId("status").className = `badge ${unsaved ? "warn" : ""}`;
  byId("status").textContent = unsaved ? "unsaved marks" : version ? `version ${version}` : "no wrapper yet";
  // A reload comes back to this page.
  history.replaceState(null, "", `#${new URLSearchParams({ page: state.site.pages[page].name })}`);
}

function drawSite({ name, pages, notes }) {
  document.title = `${name} · induction mark`;
  byId("site").textContent = name;
  const templates = Map.groupBy(pages.entries(), ([, page]) => page.template);
  const options = (own) => own.map(([value, page]) => h("option", { value }, page.name));
  render(
    byId("pages"),
    [...templates].map(([template, own]) =>
      h("optgroup", { label: `${template}: ${count(own.length, "page")}` }, options(own)),
    ),
  );
  for (const note of notes) toast(note, { tone: "warn", lasting: true });
}

async function open() {
  const site = await get("site");
  const wanted = new URLSearchParams(location.hash.slice(1));
  set({ site });
  drawSite(site);
  openPage(
    Math.max(
      0,
      site.pages.findIndex((page) => page.name === wanted.get("page")),
    ),
    wanted.get("field"),
  );
}

for (const start of [
  startHeader,
  startTree,
  startPage,
  startSchema,
  startPick,
  startAdding,
  startResults,
  startTable,
  startSaving,
  startKeys,
]) {
  start();
}
act(open);
