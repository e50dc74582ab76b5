// @ts-check
"use strict";

/**
 * @typedef {"note" | "canvas" | "attachment" | "broken" | "ambiguous" | "inexact"} Kind
 * @typedef {Kind | "orphan"} Group
 * @typedef {{kind: Kind, label: string, path?: string, candidates?: string[], orphan?: boolean}} Shape
 * @typedef {Shape & {group: Group, key: string, from: Dot[], to: Dot[], radius: number, x?: number, y?: number}} Dot
 * @typedef {{source: Dot, target: Dot}} Line
 */

/** @type {Record<Group, {title: string, colour: string, sign: string, fault?: string}>} */
const groups = {
  note: { title: "Notes", colour: "#7c6fd6", sign: "●" },
  canvas: { title: "Canvases", colour: "#2ba58b", sign: "●" },
  attachment: { title: "Attachments", colour: "#6aa84f", sign: "●" },
  orphan: { title: "Orphans", colour: "#9198a1", sign: "●" },
  broken: { title: "Broken", colour: "#e5484d", sign: "■", fault: "Broken: the vault has no such target." },
  ambiguous: { title: "Ambiguous", colour: "#e8930c", sign: "◆", fault: "Ambiguous: several files match." },
  inexact: { title: "Inexact", colour: "#2f9bdb", sign: "▲", fault: "Inexact: it is not spelled like its target." },
};
const mostListed = 200;
const mostLabels = 120;
/** From this many dots on, the layout takes fewer and coarser steps. */
const crowd = 1500;

/** @param {string} id */
const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
/** @param {string} text */
const fold = (text) => text.normalize("NFKC").toLowerCase();
/** @param {Dot} dot */
const neighbours = (dot) => [...dot.from, ...dot.to];
/** @param {Dot} dot */
const degree = (dot) => dot.from.length + dot.to.length;

/** @type {Host | undefined} */
const framing = parent === window ? undefined : { postMessage: (message) => parent.postMessage(message, "*") };
const editor = typeof acquireVsCodeApi === "function" ? acquireVsCodeApi() : framing;
/** @type {{picture: {shapes: Shape[], lines: [number, number][]}, centre: string, omitted: number}} */
const data = JSON.parse(byId("data").textContent ?? "");
const { dots, lines } = connect(data.picture);
const files = new Map(dots.map((dot) => [dot.path, dot]));

const state = {
  /** @type {Set<Group>} */ hidden: new Set(dots.length > 100 && !data.centre ? ["attachment"] : []),
  /** @type {Dot | undefined} */ selected: files.get(data.centre),
  /** @type {Dot | undefined} */ hovered: undefined,
  /** @type {Dot[] | undefined} */ found: undefined,
  /** The dots on the canvas, the most linked first. @type {Dot[]} */ shown: [],
  /** The dots that stand out, if any do. @type {Set<Dot> | undefined} */ lit: undefined,
  /** Whether the view keeps fitting the layout, as it does until the user moves it. */ following: true,
};

/** @param {typeof data.picture} picture */
function connect(picture) {
  /** @type {Dot[]} */
  const dots = picture.shapes.map((shape) => {
    const group = shape.orphan ? "orphan" : shape.kind;
    return { ...shape, group, key: fold(shape.path ?? shape.label), from: [], to: [], radius: 0 };
  });
  const lines = picture.lines.map(([from, to]) => /** @type {Line} */ ({ source: dots[from], target: dots[to] }));
  for (const { source, target } of lines) {
    source.to.push(target);
    target.from.push(source);
  }
  for (const dot of dots) dot.radius = 2 + 1.3 * Math.cbrt(degree(dot));
  return { dots: dots.sort((a, b) => degree(b) - degree(a)), lines };
}

// What is shown.

/** @param {Dot} centre @param {number} depth */
function around(centre, depth) {
  const reached = new Set([centre]);
  for (let step = 0; step < depth; step++) {
    for (const dot of [...reached].flatMap(neighbours)) {
      if (!state.hidden.has(dot.group)) reached.add(dot);
    }
  }
  return reached;
}

function layOut() {
  const depth = Number(byId("depth").value);
  const near = depth > 0 && state.selected ? around(state.selected, depth) : undefined;
  const shown = dots.filter((dot) => (near ? near.has(dot) : !state.hidden.has(dot.group)));
  if (shown.length === state.shown.length && shown.every((dot, i) => dot === state.shown[i])) return;
  const kept = new Set(shown);
  const links = lines.filter((line) => kept.has(line.source) && kept.has(line.target));
  for (const dot of shown) dot.x = dot.y = undefined;
  Object.assign(state, { shown, following: true });
  const crowded = shown.length > crowd;
  graph.d3Force("charge")?.strength(crowded ? -40 : -160).theta(crowded ? 1.5 : 0.9);
  graph.d3AlphaDecay(crowded ? 0.06 : 0.03).warmupTicks(crowded ? 0 : 60).graphData({ nodes: shown, links });
  byId("drawing").ariaBusy = "true";
  const omitted = data.omitted > 0 ? ` ${data.omitted.toLocaleString()} less linked files are left out.` : "";
  byId("summary").textContent = `${shown.length.toLocaleString()} nodes, ${links.length.toLocaleString()} links.${omitted}`;
}

/** A force that keeps unconnected notes from drifting out of sight. @param {number} alpha */
function gravity(alpha) {
  for (const dot of /** @type {import("force-graph").NodeObject[]} */ (state.shown)) {
    dot.vx = (dot.vx ?? 0) - (dot.x ?? 0) * 0.08 * alpha;
    dot.vy = (dot.vy ?? 0) - (dot.y ?? 0) * 0.08 * alpha;
  }
}

/** @param {Set<Dot>} [wanted] */
function fit(wanted) {
  const box = graph.getGraphBbox((dot) => wanted?.has(dot) ?? true);
  if (!box) return;
  const [[left, right], [top, bottom]] = [box.x, box.y];
  graph.centerAt((left + right) / 2, (top + bottom) / 2);
  graph.zoom(Math.min(3, (0.8 * graph.width()) / (right - left), (0.88 * graph.height()) / (bottom - top)));
}

/** @param {Dot | undefined} dot */
function select(dot) {
  Object.assign(state, { selected: dot, found: undefined });
  byId("search").value = "";
  layOut();
  light();
  describe();
}

/** Selects a dot that may be hidden or out of sight. @param {Dot} dot */
function reveal(dot) {
  if (state.hidden.delete(dot.group)) listGroups();
  select(dot);
  if (!state.following || byId("drawing").ariaBusy === "false") fit(around(dot, 1));
}

/** A selected dot and its neighbours stand out, unless the canvas is about them anyway. @param {Dot | undefined} dot */
function inSpotlight(dot) {
  return dot && dot.path !== data.centre && byId("depth").value === "0" ? around(dot, 1) : undefined;
}

function light() {
  const { hovered, found, selected } = state;
  state.lit = (hovered && around(hovered, 1)) ?? (found && new Set(found)) ?? inSpotlight(selected);
  graph.nodeRelSize(graph.nodeRelSize()); // setting any property asks for a new frame
}

/** @param {Dot} dot */
function openInEditor(dot) {
  if (dot.path) editor?.postMessage({ open: dot.path });
}

// The canvas.

/** @param {Dot} dot @param {CanvasRenderingContext2D} pen @param {number} radius */
function trace({ x = 0, y = 0, group }, pen, radius) {
  const corners = { "■": [4, Math.PI / 4], "◆": [4, 0], "▲": [3, -Math.PI / 2] }[groups[group].sign];
  pen.beginPath();
  if (!corners) return pen.arc(x, y, radius, 0, 2 * Math.PI);
  const [count = 0, turn = 0] = corners;
  for (let i = 0; i < count; i++) {
    const angle = turn + (2 * Math.PI * i) / count;
    pen.lineTo(x + 1.4 * radius * Math.cos(angle), y + 1.4 * radius * Math.sin(angle));
  }
  pen.closePath();
}

/** @param {Dot} dot @param {number} scale */
const radiusAt = (dot, scale) => Math.max(dot.radius, (state.lit?.has(dot) ? 2.5 : 1.1) / scale);

/** @param {Dot} dot @param {CanvasRenderingContext2D} pen @param {number} scale */
function paintDot(dot, pen, scale) {
  pen.fillStyle = groups[dot.group].colour + (state.lit && !state.lit.has(dot) ? "30" : "");
  trace(dot, pen, radiusAt(dot, scale));
  pen.fill();
  if (dot !== state.selected) return;
  Object.assign(pen, { strokeStyle: groups[dot.group].colour, lineWidth: 2 / scale });
  trace(dot, pen, radiusAt(dot, scale) + 3 / scale);
  pen.stroke();
}

/** @param {Line} line */
function lineColour({ source, target }) {
  const focus = state.hovered ?? state.selected;
  const colour = target.path ? "#888888" : groups[target.group].colour;
  if (state.lit) return colour + (source === focus || target === focus ? "c0" : "0c");
  if (state.shown.length > crowd) return colour + (target.path ? "1c" : "50");
  return colour + (target.path ? "48" : "b0");
}

/** Names the most linked dots in sight, as far as the names fit side by side.
 * @param {CanvasRenderingContext2D} pen @param {number} scale */
function paintLabels(pen, scale) {
  const { color, backgroundColor } = getComputedStyle(document.body);
  const [low, high] = [graph.screen2GraphCoords(0, 0), graph.screen2GraphCoords(graph.width(), graph.height())];
  Object.assign(pen, { font: `${12 / scale}px system-ui, sans-serif`, textAlign: "center", textBaseline: "top", lineJoin: "round" });
  Object.assign(pen, { fillStyle: color, strokeStyle: backgroundColor, lineWidth: 3 / scale });
  const inSight = state.shown.filter(({ x = 0, y = 0 }) => x > low.x && x < high.x && y > low.y && y < high.y);
  const wanted = inSight.filter((dot) => state.lit?.has(dot) ?? true);
  const first = wanted.filter((dot) => dot === state.hovered || dot === state.selected);
  /** @type {{x: number, y: number, half: number}[]} */
  const placed = [];
  for (const dot of [...first, ...wanted.slice(0, wanted.length > 3 * mostLabels ? mostLabels / 2 : undefined)]) {
    const characters = [...dot.label];
    const text = characters.length > 36 && dot !== state.hovered ? characters.slice(0, 34).join("") + "…" : dot.label;
    const [x, y] = [dot.x ?? 0, (dot.y ?? 0) + radiusAt(dot, scale) + 4 / scale];
    const half = pen.measureText(text).width / 2 + 6 / scale;
    if (placed.some((other) => Math.abs(other.x - x) < other.half + half && Math.abs(other.y - y) < 18 / scale)) continue;
    pen.strokeText(text, x, y);
    pen.fillText(text, x, y);
    if (placed.push({ x, y, half }) === mostLabels) break;
  }
}

// The side panel. Names enter the page as text nodes only.

/** @param {string} tag @param {(string | Node)[]} children */
function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** @param {Group} group */
function sign(group) {
  const made = element("span", groups[group].sign);
  made.style.color = groups[group].colour;
  return made;
}

/** @param {string} title @param {Dot[]} entries */
function list(title, entries) {
  if (entries.length === 0) return [];
  const buttons = entries.slice(0, mostListed).map((dot) => {
    const folder = dot.path?.slice(0, dot.path.lastIndexOf("/") + 1) ?? "";
    const button = element("button", sign(dot.group), element("span", dot.label), element("small", folder));
    return Object.assign(button, { className: "entry", title: dot.path ?? dot.label, onclick: () => reveal(dot) });
  });
  const more = entries.length > mostListed ? [element("p", `and ${entries.length - mostListed} more`)] : [];
  return [element("h3", `${title} (${entries.length})`), ...buttons, ...more];
}

/** @param {Dot} dot */
function detailsOf(dot) {
  const opener = Object.assign(element("button", "Open"), { onclick: () => openInEditor(dot) });
  return [
    element("h2", dot.label),
    element("p", dot.path ?? groups[dot.group].fault ?? ""),
    ...(editor && dot.path ? [opener] : []),
    ...list("May mean", (dot.candidates ?? []).flatMap((path) => files.get(path) ?? [])),
    ...list("Linked from", dot.from),
    ...list("Links to", dot.to),
  ];
}

function overview() {
  /** @type {Group[]} */
  const troubled = ["ambiguous", "broken", "inexact", "orphan"];
  return troubled.flatMap((group) => list(groups[group].title, dots.filter((dot) => dot.group === group)));
}

function describe() {
  const { found, selected } = state;
  const results = found && (found.length > 0 ? list("Found", found) : [element("p", "No name matches.")]);
  byId("details").replaceChildren(...(results ?? (selected ? detailsOf(selected) : overview())));
}

function listGroups() {
  const rows = /** @type {Group[]} */ (Object.keys(groups)).flatMap((group) => {
    const count = dots.filter((dot) => dot.group === group).length;
    const box = Object.assign(document.createElement("input"), { type: "checkbox", checked: !state.hidden.has(group) });
    box.onchange = () => {
      if (!state.hidden.delete(group)) state.hidden.add(group);
      layOut();
    };
    return count > 0 ? [element("label", box, sign(group), groups[group].title, element("small", count.toLocaleString()))] : [];
  });
  byId("kinds").replaceChildren(...rows);
}

function search() {
  const query = fold(byId("search").value).trim();
  const words = query.split(/\s+/);
  /** @param {Dot} dot */
  const closeness = (dot) => Number(fold(dot.label) === query) + Number(fold(dot.label).includes(query));
  state.found = query ? dots.filter((dot) => words.every((word) => dot.key.includes(word))) : undefined;
  state.found?.sort((a, b) => closeness(b) - closeness(a));
  light();
  describe();
}

// The start.

/** @type {import("force-graph").default<Dot, Line>} */
const graph = new ForceGraph(byId("drawing"));
graph
  .nodeLabel(() => "") // the library would read a tooltip as HTML
  .nodeCanvasObject(paintDot)
  .nodePointerAreaPaint((dot, colour, pen, scale) => {
    pen.fillStyle = colour;
    trace(dot, pen, radiusAt(dot, scale) + 2 / scale);
    pen.fill();
  })
  .linkColor(lineColour)
  .linkLineDash(({ target }) => (target.path ? null : [3, 2]))
  .linkPointerAreaPaint(() => undefined)
  .onRenderFramePost(paintLabels)
  .d3Force("gravity", gravity)
  .d3AlphaMin(0.02)
  .cooldownTime(Infinity)
  .onEngineTick(() => state.following && fit(inSpotlight(state.selected)))
  .onEngineStop(() => (byId("drawing").ariaBusy = "false"))
  .onBackgroundClick(() => select(undefined))
  .onNodeHover((dot) => {
    state.hovered = dot ?? undefined;
    light();
  })
  .onNodeClick((dot) => {
    select(dot);
    openInEditor(dot);
  });
graph.d3Force("link")?.distance(45);

new ResizeObserver(() => {
  graph.width(byId("drawing").clientWidth).height(byId("drawing").clientHeight);
  if (state.following) fit();
}).observe(byId("drawing"));
for (const event of ["wheel", "pointerdown"]) {
  byId("drawing").addEventListener(event, () => (state.following = false), { capture: true, passive: true });
}
byId("search").oninput = search;
byId("search").onkeydown = ({ key, isComposing }) => {
  if (key === "Enter" && !isComposing && state.found?.[0]) reveal(state.found[0]);
};
byId("depth").onchange = () => select(state.selected);
byId("fit").onclick = () => fit();
addEventListener("message", (event) => {
  const dot = typeof event.data?.select === "string" ? files.get(event.data.select) : undefined;
  if (dot && dot !== state.selected) reveal(dot);
});
listGroups();
select(state.selected);
