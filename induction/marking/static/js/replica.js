// Building an archived page in its frame, node for node as lxml parsed it.

const SVG = "http://www.w3.org/2000/svg";
// Browsers lay out no deeper trees than about this; deeper nodes become siblings.
const MAX_DEPTH = 400;
const HOUSE_RULES = `
  * { cursor: crosshair !important; user-select: text !important; pointer-events: auto !important;
      -webkit-user-drag: none; animation: none !important; transition: none !important; }
  html { overflow: auto !important; scroll-behavior: auto !important; }
  :where(table, tbody, tr) > :where(:not(td, th, tr, tbody, thead, tfoot, caption, colgroup, col, style)) { display: contents; }
`;

/** Returns the frame's node for each number; none for a node that is not shown. */
export function buildReplica(frame, nodes) {
  const page = frame.contentDocument;
  const copies = [];
  const depths = [];
  const hosts = [];
  nodes.forEach((node, number) => {
    const host = hosts[node.parent];
    if (number > 0 && !host) return;
    const copy = node.tag ? node.look && createElement(page, node, host) : page.createTextNode(node.text);
    if (!copy) return;
    host?.append(copy);
    copies[number] = copy;
    depths[number] = number && depths[node.parent] + 1;
    if (node.look !== "style") hosts[number] = depths[number] < MAX_DEPTH ? copy : host;
  });
  page.documentElement.replaceWith(copies[0]);
  const rules = new frame.contentWindow.CSSStyleSheet();
  rules.replaceSync(HOUSE_RULES);
  page.adoptedStyleSheets = [rules];
  return copies;
}

function createElement(page, { look, shown = {}, css }, host) {
  const isDrawing = look === "svg" || host?.namespaceURI === SVG;
  const element = isDrawing ? page.createElementNS(SVG, look) : page.createElement(look);
  for (const [name, value] of Object.entries(shown))
    element.setAttribute(name === "viewbox" ? "viewBox" : name, value);
  if (css) element.textContent = css;
  if (element.tabIndex >= 0) element.tabIndex = -1;
  return element;
}
