// The table of results on the sampled pages, and the way to the page most worth checking.

import { openPage, select } from "./actions.js";
import { byId, count, h, render } from "./dom.js";
import { entryOf, keyOf, litField, set, state, toneOf, watch } from "./state.js";

export const FLAG_TONES = { refused: "bad", missed: "bad", odd: "warn", empty: "plain" };

export function startTable() {
  watch(["view"], drawSummary);
  watch(["hover", "selected"], light);
  watch(["nodes", "selected"], () => requestAnimationFrame(reveal));
  byId("check-next").addEventListener("click", checkNext);
}

export function drawTable(panel) {
  const { columns, rows } = state.view;
  if (!columns.length) {
    render(
      panel,
      h("p", { class: "empty" }, "Each field becomes a column here, with a row for each sampled page."),
    );
    return;
  }
  const head = h("tr", {}, h("th", { scope: "col" }, "Page"), columns.map(heading));
  render(panel, h("table", {}, h("thead", {}, head), h("tbody", {}, rows.map(drawRow))));
  light();
}

export function checkNext() {
  const row = nextRow();
  if (row) openPage(row.page, keyOf(state.view.columns[row.worst]));
}

/** The flagged page that most needs a look; once all have had one, they come round again. */
function nextRow() {
  const flagged = state.view.rows.filter((row) => row.concern > 0 && row.page !== state.view.page);
  const seen = (row) => state.visited.get(row.page) ?? -1;
  return flagged.toSorted((a, b) => seen(a) - seen(b) || b.concern - a.concern)[0];
}

function heading(path, at) {
  const key = keyOf(path);
  const filled = state.view.rows.filter((row) => row.cells[at].count).length;
  return h(
    "th",
    {
      scope: "col",
      class: `${toneOf(key)} ${entryOf(key).found ? "found" : ""}`,
      "data-field": key,
      onclick: () => select(key),
      onmouseenter: () => set({ hover: { field: key } }),
      onmouseleave: () => set({ hover: null }),
    },
    h("b", {}, key),
    h("small", { title: "Pages with a value" }, `${filled}/${state.view.rows.length}`),
  );
}

function drawRow({ page, cells, marked }) {
  const { name } = state.site.pages[page];
  const drawCell = ({ texts = [], count = 0, flag, why }, at) =>
    h(
      "td",
      {
        class: marked[at] && FLAG_TONES[flag] !== "bad" ? "marked" : flag,
        title: why ?? texts.join("\n"),
        onclick: () => openPage(page, keyOf(state.view.columns[at])),
      },
      count > 1 && h("small", {}, `${count}×`),
      texts.join(" · ") || (marked[at] && flag === "empty" ? "absent" : flag === "refused" ? why : flag),
    );
  return h(
    "tr",
    { "aria-current": page === state.view.page && "true" },
    h(
      "th",
      { scope: "row", title: name, onclick: () => openPage(page) },
      name.replace(/^https?:\/\/[^/]+(?=\/.)/, ""),
    ),
    cells.map(drawCell),
  );
}

function drawSummary() {
  const { rows, columns } = state.view;
  const flags = rows.flatMap(({ cells, marked }) =>
    cells.filter((cell, at) => !marked[at] || FLAG_TONES[cell.flag] === "bad").map((cell) => cell.flag),
  );
  const tally = Object.entries(FLAG_TONES).map(([flag, tone]) => {
    const number = flags.filter((own) => own === flag).length;
    return number > 0 && h("span", { class: `badge ${tone}` }, `${number} ${flag === "missed" ? "with missed items" : flag}`);
  });
  const failed = state.view.entries.filter((entry) => entry.error).length;
  const isClean = rows.some((row) => row.cells.some((cell) => cell.count)) && !tally.some(Boolean) && !failed;
  render(
    byId("summary"),
    count(rows.length, "page"),
    failed > 0 && h("span", { class: "badge bad" }, `${count(failed, "field")} not learned`),
    tally,
    isClean && h("span", { class: "badge good" }, "nothing flagged"),
  );
  const row = nextRow();
  byId("check-next").disabled = !row;
  byId("check-next").title = row
    ? `${state.site.pages[row.page].name}, ${keyOf(columns[row.worst])}: ${row.cells[row.worst].why} (N)`
    : "No other page is flagged";
}

function light() {
  const key = litField() ?? state.selected;
  for (const cell of byId("panel").querySelectorAll("th[data-field]"))
    cell.classList.toggle("lit", cell.dataset.field === key);
}

function reveal() {
  const column = state.view.columns.findIndex((path) => keyOf(path) === state.selected);
  byId("panel")
    .querySelector("tr[aria-current]")
    ?.cells[column + 1].scrollIntoView({ block: "nearest", inline: "nearest" });
}
