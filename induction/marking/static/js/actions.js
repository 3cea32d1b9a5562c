// What a person can do. Actions run one after another, so that quick clicks keep their order.

import { get, post } from "./api.js";
import { toast } from "./dom.js";
import { entryOf, isGroup, isUnder, keyOf, set, state } from "./state.js";

let queue = Promise.resolve();
let waiting = 0;

/** Run `work` after the earlier actions. Resolves to whether it succeeded. */
export function act(work, onError = toast) {
  waiting += 1;
  document.body.ariaBusy = "true";
  queue = queue
    .then(work)
    .then(() => true)
    .catch((error) => {
      onError(error.message);
      return false;
    })
    .finally(() => {
      waiting -= 1;
      document.body.ariaBusy = String(waiting > 0);
    });
  return queue;
}

export const here = (path) => `pages/${state.view.page}/${path}`;

export const openPage = (number, field) =>
  act(async () => {
    if (number !== state.view?.page) {
      const [view, nodes] = await Promise.all([get(`pages/${number}/view`), get(`pages/${number}/nodes`)]);
      state.visited.set(number, performance.now());
      show(view, { nodes, pick: null, hover: null });
    }
    if (field) select(field);
  });

export function turnPage(by) {
  const { length } = state.site.pages;
  return openPage((state.view.page + by + length) % length);
}

/** Open a field's details, and let the next pick mark it. */
export function select(key) {
  const entry = key && entryOf(key);
  set({ selected: entry ? key : null, armed: Boolean(entry) && !isGroup(entry), pick: null });
}

export async function send(edits, amending = {}) {
  show(await post(here("edit"), { edits, ...amending }), { pick: null });
}

/** Catch up with what other tabs have done. */
export const refresh = () =>
  act(async () => {
    const view = await get(here("view"));
    if (view.revision !== state.view.revision) show(view);
  });

export const edit = (...edits) => act(() => send(edits));

export const travel = (step) =>
  act(async () => show(await post(here(step), { revision: state.view.revision }), { pick: null })).then(
    (done) => done || refresh(),
  );

export function show(view, changes = {}) {
  const exists = view.entries.some((entry) => keyOf(entry.path) === state.selected);
  set({ view, trial: [], ...(exists ? {} : { selected: null, armed: false }), ...changes });
}

/** Arm the first field under `key`, or the first of all, that has nothing to learn from yet. */
export function armWaiting(key) {
  const next = state.view.entries.find(
    (entry) => entry.waiting && !entry.absent && !isGroup(entry) && (!key || isUnder(entry.path, key)),
  );
  set(next ? { selected: keyOf(next.path), armed: true } : { armed: false });
}

/** Pick a node, or with `part` some of its text. It marks the armed field at once. */
export const pickNode = (number, { part = "", asItem = false } = {}) =>
  act(async () => {
    const pick = await readPick(number, part);
    const entry = entryOf(state.selected);
    if (pick.choices.length && entry && !isGroup(entry) && (state.armed || asItem)) {
      await mark(pick, entry.path, asItem ? [asList(entry)] : []);
    } else {
      set({ pick });
    }
  });

/** Change the pick to another node, or another of its values. If it was marked, the mark moves with it. */
export const repick = ({ number, chosen = 0 }) =>
  act(async () => {
    const { marked } = state.pick;
    const pick = { ...(number === undefined ? state.pick : await readPick(number, "")), chosen };
    if (marked && pick.choices.length) await mark(pick, marked.path, marked.before, true);
    else set({ pick });
  });

/** Make the pick a value of the field, after the edits `before`. */
export async function mark(pick, path, before = [], amend = false) {
  const { text, node, attribute } = pick.choices[pick.chosen];
  const last = amend && state.pick.marked;
  const earlier = last ? last.earlier : (entryOf(keyOf(path))?.marks ?? []);
  const edits = [...before, { edit: "map", path, text, node, attribute }];
  await send(edits, last ? { amends: last.revision, otherwise: asNewStep(edits, last) } : {});
  // Once another tab has come between, every later chip is a step of its own too.
  const isOvertaken = last && state.view.revision !== last.revision + 1;
  const marked = { path, before, earlier, text, revision: isOvertaken ? -1 : state.view.revision };
  set({ selected: keyOf(path), pick: { ...pick, marked } });
  moveOn();
}

/** What moves a mark without taking back the last step, which is another tab's. */
function asNewStep(edits, { path, text, earlier }) {
  const steps = edits.filter(({ edit }) => edit !== "add");
  const becomesList = steps.some(({ many }) => many) && !entryOf(keyOf(path))?.spec.many;
  const restored = becomesList ? earlier.map((text) => ({ edit: "map", path, text })) : [];
  return [{ edit: "unmark", path, text }, ...steps.slice(0, -1), ...restored, steps.at(-1)];
}

/** A list waits for its second item; after that, the next field that has no mark is armed. */
export function moveOn() {
  const entry = entryOf(state.selected);
  if (entry.spec.many && entry.marks.length === 1) set({ armed: true });
  else armWaiting();
}

export function configure({ path, spec }, changes) {
  const { type, many = false, required, decimal, date_order } = spec;
  return { edit: "configure", path, type, many, required, decimal, date_order, ...changes };
}

export const asList = (entry) => configure(entry, { many: true });

async function readPick(number, part) {
  const { choices, name } = await get(here(`nodes/${number}`));
  if (part) choices.unshift({ label: "selection", text: part, node: number, attribute: "" });
  return { node: number, choices, chosen: 0, name };
}
