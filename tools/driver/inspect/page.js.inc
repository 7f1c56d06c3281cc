R"js(
"use strict";
const data = JSON.parse(document.getElementById("data").textContent);
const { operators = [], values = [], layouts = [] } = data;
const steps = new Map((data.steps ?? []).map(step => [step.id, step]));
const byId = id => document.getElementById(id);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];

// Users' text only ever becomes text nodes.
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.flat().filter(child => child));
  return element;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function onChoice(element, action) {
  element.setAttribute("tabindex", 0);
  element.addEventListener("click", action);
  element.addEventListener("keydown", event => event.key === "Enter" && action());
  return element;
}

// Called files, which open in place.

const moveTo = (element, { x, y }) => element.setAttribute("transform", `translate(${x} ${y})`);
const homes = new Map(all("#steps .item").map(item => {
  const { e, f } = item.transform.baseVal[0].matrix;
  return [item, { x: e, y: f }];
}));
const routes = new Map(all("#steps .edge").map(edge => [edge, edge.getAttribute("d")]));
const innerOf = item => item.querySelector(":scope > .canvas");
const icon = 40;

/** Lays out a canvas around the frames that are open in it, and gives its size. */
function arrange(canvas) {
  const content = canvas.querySelector(":scope > .content"), items = all(":scope > .item", content);
  const frames = new Map();
  for (const item of items.filter(innerOf)) {
    const inner = innerOf(item), isOpen = item.classList.contains("open");
    inner.style.display = isOpen ? "" : "none";
    item.querySelector(".face").style.display = isOpen ? "none" : "";
    const size = isOpen ? arrange(inner) : { x: icon, y: icon };
    const toggle = item.querySelector(":scope > .toggle");
    moveTo(inner, { x: -size.x / 2, y: -size.y / 2 });
    moveTo(toggle, { x: size.x / 2 - 2, y: 2 - size.y / 2 });
    toggle.lastChild.textContent = isOpen ? "−" : "+";
    toggle.setAttribute("aria-expanded", isOpen);
    if (isOpen) frames.set(item, size);
  }

  // A frame pushes aside what is on each side of it. Frames in one row or column share their room.
  const pushed = (point, axis) => {
    const growth = new Map();
    for (const [item, size] of frames) {
      const at = homes.get(item)[axis];
      growth.set(at, Math.max(growth.get(at) ?? 0, (size[axis] - icon) / 2));
    }
    return [...growth].reduce((sum, [at, by]) =>
      sum + (Math.abs(point[axis] - at) < icon / 2 ? 0 : Math.sign(point[axis] - at) * by), point[axis]);
  };
  const placeOf = item => ({ x: pushed(homes.get(item), "x"), y: pushed(homes.get(item), "y") });
  items.forEach(item => moveTo(item, placeOf(item)));
  for (const edge of all(":scope > .edge", content)) {
    const ends = [edge.dataset.from, edge.dataset.to].map(byId), [a, b] = ends.map(placeOf);
    // The arrow goes on the part of the hop that no frame hides.
    const [start, end] = ends.map(item => frames.get(item) ?? { x: icon, y: icon })
      .map(size => Math.min(size.x / Math.abs(b.x - a.x), size.y / Math.abs(b.y - a.y), 2) / 2);
    const t = (start + 1 - end) / 2;
    const route = `M${a.x} ${a.y}L${a.x + t * (b.x - a.x)} ${a.y + t * (b.y - a.y)}L${b.x} ${b.y}`;
    edge.setAttribute("d", frames.size ? route : routes.get(edge));
  }

  const box = content.getBBox(), frame = canvas.querySelector(":scope > .frame"), margin = 24, top = frame ? 44 : margin;
  const caption = canvas.querySelector(":scope > .caption")?.getComputedTextLength() ?? 0;
  const size = { x: Math.max(box.width, caption) + 2 * margin, y: box.height + top + margin };
  moveTo(content, { x: margin - box.x, y: top - box.y });
  if (frame) fill(frame, { width: size.x - 2, height: size.y - 2 }, []);
  return size;
}

/** Fits a pane's drawing to it, as long as that stays legible, and then applies the reader's zoom. */
function fit(pane, size) {
  const view = pane.querySelector(".view"), drawing = view.querySelector(".shown");
  if (!drawing) return;
  if (size) drawing.setAttribute("viewBox", `0 0 ${size.x} ${size.y}`);
  const { width, height } = drawing.viewBox.baseVal;
  const room = pane.id === "steps" ? Math.min(view.offsetWidth / width, view.offsetHeight / height) : .35 * innerWidth / width;
  const scale = Math.max(Math.min(room * .99, 1), .6) * (pane.dataset.zoom ?? 1);
  fill(drawing, { width: width * scale, height: height * scale }, []);
}
const redraw = () => fit(byId("steps"), arrange(document.querySelector("#steps .canvas")));

for (const canvas of all("#steps .canvas").filter(canvas => canvas.dataset.owner)) {
  const owner = byId(canvas.dataset.owner), caption = canvas.querySelector(".caption");
  const toggle = svg("g", { class: "toggle", role: "button" }, svg("circle", { r: 9 }), svg("text", { y: 4 }));
  owner.append(canvas, onChoice(toggle, () => { owner.classList.toggle("open"); redraw(); }));
  caption.prepend(steps.get(owner.id).name ?? "", " · ");
  onChoice(caption, () => chooseStep(owner.id));
}

/** A job has a dataflow for each of its transformations, and shows one at a time. */
function show(pane, drawing) {
  all("svg", pane).forEach(other => other.classList.toggle("shown", other === drawing));
  pane.querySelector("h2 span").textContent = all("svg", pane).length > 1 ? drawing.getAttribute("aria-label") : "";
  fit(pane);
}

for (const pane of all("section").filter(pane => pane.querySelector("svg"))) {
  pane.firstChild.append(html("span", {}));
  for (const [label, title, factor] of [["−", "Zoom out", .8], ["+", "Zoom in", 1.25]]) {
    const button = pane.firstChild.appendChild(html("button", { title }, label));
    button.onclick = () => { pane.dataset.zoom = (pane.dataset.zoom ?? 1) * factor; fit(pane); };
  }
  show(pane, pane.querySelector("svg"));
}

// The details of a step and of a field.

/** Gives the nodes a class, and opens the mappings that hide them. */
function mark(name, ids) {
  all(`.node.${name}`).forEach(node => node.classList.remove(name));
  for (const node of ids.map(byId).filter(node => node)) {
    node.classList.add(name);
    for (let outer = node; (outer = outer.parentNode.closest(".node"));) outer.classList.add("open");
  }
  redraw();
}

const fates = {
  constant: "It is a constant, so no row holds it.",
  folded: "It is worked out when compiling, so no row holds it.",
  checked: "Nothing reads it, so it is pruned. It is still computed, because that can fail or has an effect.",
  pruned: "Nothing reads it from here on, so it is pruned.",
};

function traceOf(number, seen) {
  const { name, step, constant, sources = [], operators = [] } = values[number], isNew = !seen.has(number);
  seen.add(number);
  const how = constant ? "a constant of" : operators.length ? `from ${operators.join(", ")} in` : "computed in";
  return html("li", {}, html("b", {}, name), html("span", { class: "faint" }, ` ${how} `), steps.get(step)?.path,
    sources.length && (isNew ? html("ul", {}, sources.map(source => traceOf(source, seen))) : " (see above)"));
}

function chooseField(row, field) {
  all("tr.chosen").forEach(other => other.classList.remove("chosen"));
  row.classList.add("chosen");
  const seen = new Set();
  const remarks = [fates[field.fate], values[field.value].name !== field.name && `${field.name} is another name for:`];
  byId("lineage").replaceChildren(html("h3", {}, "Lineage"), ...remarks.filter(text => text).map(text => html("p", {}, text)),
    html("ul", {}, traceOf(field.value, seen)));
  mark("traced", [...seen].map(number => values[number].step));
}

function rowOf(field) {
  const row = html("tr", { class: field.fate ?? "" }, html("td", {}, field.name),
    html("td", { class: "faint" }, field.type), html("td", { class: "faint", title: "Format" }, field.mask),
    html("td", {}, field.fate in fates && html("span", { class: "tag" }, field.fate)));
  return field.fate ? onChoice(row, () => chooseField(row, field)) : row;
}

function coloured(text) {
  const classes = { "%": "field", "@": "stream", '"': "literal" };
  return text.split(/([%@]?"(?:[^"\\]|\\.)*"|[%@][\p{L}\p{N}_.#-]+)/u)
    .map((piece, index) => index % 2 ? html("span", { class: classes[piece[0]] }, piece) : piece);
}

function describe({ read = 0, written = 0, rejected = 0, percent = 0 }) {
  return ` · ${read.toLocaleString()} read, ${written.toLocaleString()} written, ${rejected.toLocaleString()} rejected` +
    ` · ${percent}% of the time, with the steps fused to it`;
}

function chooseStep(id) {
  const step = steps.get(id), fields = layouts.find(layout => layout.step === id)?.fields ?? [];
  const inside = new Set([id, ...all(".node", byId(id)).map(node => node.id)]);
  const own = operators.filter(operator => inside.has(operator.step));
  const faint = text => html("p", { class: "faint" }, text);
  byId("details").replaceChildren(
    html("div", { class: "about" }, html("b", {}, step.path),
      html("span", { class: "faint" }, `${step.type ?? ""} · ${step.place}`, step.idle && " · does not run",
        step.measured && describe(step.measured)),
      (step.messages ?? []).map(message => html("p", {}, message))),
    html("div", {}, html("h3", {}, "Fields"), fields.length ? html("table", {}, fields.map(rowOf)) : faint("None known.")),
    html("div", {}, html("div", { id: "lineage" }), html("h3", {}, "IR"),
      own.length ? own.map(operator => html("pre", {}, coloured(operator.text))) : faint("It leaves no code.")));
  const drawn = own.find(operator => operator.id);
  if (drawn) show(byId("dataflow"), byId(drawn.id).closest("svg"));
  mark("traced", []);
  mark("chosen", [id, ...own.map(operator => operator.id)]);
  for (const pane of all("section")) pane.querySelector(".shown .chosen")?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

for (const id of steps.keys()) onChoice(byId(id).firstChild, () => chooseStep(id));
for (const { id, step } of operators) if (id && step) onChoice(byId(id).firstChild, () => chooseStep(step));

byId("totals").textContent = [`${steps.size} steps`, operators.length && `${all("#dataflow .node").length} operators`,
  data.bench && `${(data.bench.median_ns / 1e6).toFixed(1)} ms`].filter(part => part).join(" · ");
byId("details").append(html("p", { class: "hint" }, "Choose a step to see its fields and IR. + opens what it calls."));
addEventListener("resize", redraw);
redraw();
)js"
