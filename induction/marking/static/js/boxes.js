// The highlights over the page. They are drawn outside the frame, where the page's styles cannot reach them.

import { byId, h, render } from "./dom.js";
import { entryOf, isUnder, keyOf, litField, state, toneOf } from "./state.js";

const LEGENDS = {
  noise: () => [h("i", { class: "swatch noise" }), "Template: repeats from page to page"],
  entropy: () => ["Same on every page", h("i", { class: "swatch ramp" }), "Never the same"],
};

export function drawBoxes(copies) {
  const overlay = byId("overlay").value;
  const { hover, pick } = state;
  const chosen = pick?.choices[pick.chosen];
  render(
    byId("boxes"),
    overlay && state.nodes.map((node, number) => evidenceBox(overlay, node, copies[number])),
    valueBoxes(copies),
    state.view.missed.map((number) => box(rectOf(copies[number]), "missed")),
    state.trial.map(({ nodes, text }) => nodes.map((number) => box(rectOf(copies[number], text), "trial"))),
    pick && !pick.marked && box(rectOf(copies[chosen?.node ?? pick.node], chosen?.text), "picked"),
    hover?.node !== undefined && box(rectOf(copies[hover.node]), "hovered"),
  );
  byId("legend").hidden = !overlay;
  render(byId("legend"), LEGENDS[overlay]?.());
}

function valueBoxes(copies) {
  const lit = litField() ?? state.selected;
  const labelled = new Set();
  return state.view.values.map(({ path, text, nodes }) => {
    const key = keyOf(path);
    const isLit = lit !== null && isUnder(path, lit);
    const classes = `${text ? "value" : "item"} ${toneOf(key)} ${isLit ? "lit" : ""} ${entryOf(key)?.found ? "found" : ""}`;
    return nodes.map((number) => {
      const drawn = box(rectOf(copies[number], text), classes);
      if (drawn && text && isLit && !labelled.has(key)) {
        labelled.add(key);
        drawn.append(h("span", {}, path.at(-1)));
      }
      return drawn;
    });
  });
}

function evidenceBox(overlay, { noise, entropy }, copy) {
  if (entropy === undefined || (overlay === "noise" && !noise)) return null;
  const drawn = box(rectOf(copy), overlay);
  drawn?.style.setProperty("--entropy", `${100 * entropy}%`);
  return drawn;
}

function box(rect, classes) {
  if (!rect?.width || rect.bottom < 0 || rect.top > byId("stage").offsetHeight) return null;
  const style = {
    left: `${rect.left}px`,
    top: `${rect.top}px`,
    width: `${rect.width}px`,
    height: `${rect.height}px`,
  };
  return h("div", { class: `box ${classes}`, style });
}

/** Around `text` if one of the node's text nodes holds it; otherwise around the whole node. */
function rectOf(node, text) {
  if (!node) return null;
  const page = node.ownerDocument;
  const range = page.createRange();
  const walker = page.createTreeWalker(node, NodeFilter.SHOW_TEXT);
  const isText = node.nodeType === Node.TEXT_NODE;
  for (let own = isText ? node : walker.nextNode(); text && own; own = walker.nextNode()) {
    const start = own.data.indexOf(text);
    if (start < 0) continue;
    range.setStart(own, start);
    range.setEnd(own, start + text.length);
    return range.getBoundingClientRect();
  }
  range.selectNodeContents(node);
  return (isText ? range : node).getBoundingClientRect();
}
