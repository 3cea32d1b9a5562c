// The results pane: its tabs, its height, and the outputs that are plain text.

import { act, here } from "./actions.js";
import { get } from "./api.js";
import { byId, h, render } from "./dom.js";
import { drawRules } from "./rules.js";
import { set, state, watch } from "./state.js";
import { drawTable } from "./table.js";

export const TABS = { table: "Table", rules: "Rules", json: "JSON", xml: "XML", xslt: "XSLT" };
const KEY_STEP_PX = 40;
const MIN_PANE_PX = 120;

const panel = byId("panel");

export function startResults() {
  watch(["view", "tab"], draw);
  watch(["tab"], () => panel.scrollTo(0, 0));
  byId("tabs").addEventListener("keydown", ({ key }) => {
    const names = Object.keys(TABS);
    const tab = names[names.indexOf(state.tab) + { ArrowRight: 1, ArrowLeft: -1 }[key]];
    if (!tab) return;
    set({ tab });
    byId("tabs").querySelector('[aria-selected="true"]').focus();
  });
  startSplitter();
}

function draw() {
  const tabButton = ([tab, label]) =>
    h(
      "button",
      {
        role: "tab",
        "aria-selected": String(tab === state.tab),
        tabindex: tab === state.tab ? 0 : -1,
        "data-key": tab,
        onclick: () => set({ tab, trial: [] }),
      },
      label,
    );
  render(byId("tabs"), Object.entries(TABS).map(tabButton));
  if (state.tab === "table") drawTable(panel);
  else if (state.tab === "rules") drawRules(panel);
  else drawOutput(state.tab);
}

function drawOutput(tab) {
  const show = (...content) => tab === state.tab && render(panel, content);
  act(
    async () => show(h("pre", {}, await get(here(`output/${tab}`)))),
    (message) => show(h("p", { class: "notice bad" }, message)),
  );
}

function startSplitter() {
  const splitter = byId("splitter");
  const resize = (height) => {
    const bounded = Math.max(MIN_PANE_PX, Math.min(height, innerHeight - 2 * MIN_PANE_PX));
    document.documentElement.style.setProperty("--results", `${bounded}px`);
  };
  splitter.addEventListener("pointerdown", ({ pointerId }) => splitter.setPointerCapture(pointerId));
  splitter.addEventListener(
    "pointermove",
    ({ pointerId, clientY }) => splitter.hasPointerCapture(pointerId) && resize(innerHeight - clientY - 12),
  );
  splitter.addEventListener("keydown", ({ key }) => {
    const step = { ArrowUp: KEY_STEP_PX, ArrowDown: -KEY_STEP_PX }[key];
    if (step) resize(byId("results-pane").offsetHeight + step);
  });
}
