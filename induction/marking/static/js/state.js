// All that the panes share. They change it through `set`, and redraw through `watch`.

export const state = {
  site: null, // Its name and sampled pages.
  view: null, // The server's account of the schema, the table and the open page's values.
  nodes: [], // The open page's tree, in document order. A node's index is its number.
  selected: null, // The key of the field whose details are open.
  armed: false, // Whether the next pick marks the selected field.
  pick: null, // The picked node, and the values that it could stand for.
  hover: null, // {node} or {field}: what the pointer, or the tree's cursor, is on.
  trial: [], // The values of a rule that is being typed.
  tab: "table",
  visited: new Map(), // When each page was last opened.
};

const watchers = [];

export function watch(keys, redraw) {
  watchers.push({ keys, redraw });
}

export function set(changes) {
  Object.assign(state, changes);
  for (const { keys, redraw } of watchers) {
    if (state.view && keys.some((key) => key in changes)) redraw();
  }
}

export const keyOf = (path) => path.join(".");

export const entryOf = (key) => state.view.entries.find((entry) => keyOf(entry.path) === key);

export const isGroup = (entry) => Boolean(entry.spec.fields);

export const isUnder = (path, key) => `${keyOf(path)}.`.startsWith(`${key}.`);

export const isRepeated = (entry) =>
  entry.path.some((_, at) => entryOf(keyOf(entry.path.slice(0, at + 1))).spec.many);

export const valuesOf = (key) => state.view.values.filter((value) => keyOf(value.path) === key);

/** The class that gives a field its colour. */
export function toneOf(key) {
  return `series-${
    Math.max(
      0,
      state.view.columns.findIndex((path) => isUnder(path, key)),
    ) % 6
  }`;
}

/** The node and its ancestors, innermost first. */
export function lineage(number) {
  const line = [];
  for (let at = number; at >= 0; at = state.nodes[at].parent) line.push(at);
  return line;
}

/** The key of the field whose value is at or around the node. */
export function fieldAt(number) {
  for (const at of lineage(number)) {
    const value = state.view.values.find(({ text, nodes }) => text && nodes.includes(at));
    if (value) return keyOf(value.path);
  }
  return null;
}

/** The key of the field that is hovered, itself or through one of its nodes. */
export const litField = () => state.hover && (state.hover.field ?? fieldAt(state.hover.node));
