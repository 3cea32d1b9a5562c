// Runs in the laid-out page. Each text node follows a comment that holds its block's number, and each
// element that holds text has its node's number in data-induction. See rendering.py for the answer's shape.
() => {
  const texts = new Map();
  const walker = document.createTreeWalker(document, NodeFilter.SHOW_COMMENT);
  while (walker.nextNode()) {
    const marker = walker.currentNode;
    if (!/^\d+$/.test(marker.data)) continue;
    if (!texts.has(marker.data)) texts.set(marker.data, []);
    // The parser moves stray text out of a table, away from its marker.
    texts.get(marker.data).push(marker.nextSibling instanceof Text ? marker.nextSibling : marker.parentNode);
  }

  const lines = {};
  const range = document.createRange();
  for (const [block, nodes] of texts) {
    const longest = nodes.reduce((a, b) => ((b.length ?? 0) > (a.length ?? 0) ? b : a));
    const style = getComputedStyle(longest instanceof Text ? longest.parentElement : longest);
    range.setStartBefore(nodes[0]);
    range.setEndAfter(nodes.at(-1));
    const { left, top, right, bottom } = range.getBoundingClientRect();
    if (style.visibility !== "visible" || right <= Math.max(left, 0) || bottom <= Math.max(top, 0)) continue;
    const font = { size: parseFloat(style.fontSize), bold: style.fontWeight >= 600, family: style.fontFamily };
    lines[block] = { box: { left, top, right, bottom }, font };
  }

  const frames = {};
  for (const element of document.querySelectorAll("[data-induction]")) {
    const style = getComputedStyle(element);
    if (style.display === "inline" || style.display === "none") continue;
    const { left, top, right, bottom } = element.getBoundingClientRect();
    frames[element.dataset.induction] = {
      box: { left, top, right, bottom },
      display: style.display,
      background: style.backgroundColor === "rgba(0, 0, 0, 0)" ? null : style.backgroundColor,
      bordered: style.borderWidth !== "0px",
      clips: style.overflow !== "visible",
    };
  }
  return JSON.stringify({ lines, frames });
}
