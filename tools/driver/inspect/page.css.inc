R"css(
* { box-sizing: border-box }
body {
  margin: 0; height: 100vh; display: grid; gap: 1px; background: #e2e8f0; color: #1e293b;
  grid-template: "top top" auto "steps dataflow" minmax(0, 11fr) "details dataflow" minmax(0, 9fr) / minmax(0, 1fr) auto;
  font: 13px/1.45 system-ui, sans-serif;
}
header { grid-area: top; display: flex; gap: 14px; align-items: baseline; padding: 9px 16px; background: #1e1b4b; color: #c7d2fe }
h1 { margin: 0; font-size: 15px; color: #fff }
h2, h3 { margin: 0; font-size: 11px; letter-spacing: .06em; text-transform: uppercase; color: #64748b }
#totals { margin-left: auto }

section { display: flex; flex-direction: column; min-height: 0; background: #fff }
section h2 { display: flex; gap: 4px; align-items: center; height: 34px; padding: 0 10px 0 16px; flex: none }
h2 button { width: 24px; height: 22px; border: 1px solid #e2e8f0; border-radius: 6px; background: #fff; color: inherit; cursor: pointer }
h2 button:first-of-type { margin-left: auto }
#steps { grid-area: steps }
#dataflow { grid-area: dataflow; min-width: 280px; max-width: 36vw }
#dataflow .hint { width: 280px }
#dataflow svg:not(.shown), #dataflow .shown ~ .hint { display: none }
h2 span { overflow: hidden; text-transform: none; letter-spacing: 0; white-space: nowrap }
.view { flex: 1; display: flex; overflow: auto; background: radial-gradient(#e2e8f0 1px, #fff 1px) 0 0 / 16px 16px }
.view > svg { flex: none; margin: auto }
#dataflow svg { margin-top: 0 }
.view .paper { display: none }
.view .face, .view .caption, .toggle { cursor: pointer; outline: none }
#steps .face > text:not(.mark, .figure) { paint-order: stroke; stroke: #fff; stroke-width: 3px; stroke-linejoin: round }
.face:hover .shape, .face:focus-visible .shape { filter: drop-shadow(0 1px 4px #0006) }
.node.chosen > .face .shape, .node.chosen > .canvas > .frame { stroke: #0f172a; stroke-width: 3 }
.node.traced > .face .shape { stroke: #f59e0b; stroke-width: 4 }
.toggle circle { fill: #fff; stroke: #7c3aed; stroke-width: 1.5 }
.toggle:hover circle, .toggle:focus-visible circle { fill: #ddd6fe }
.view .toggle text { font-weight: 700; fill: #7c3aed }

aside { grid-area: details; display: grid; grid-template: auto minmax(0, 1fr) / minmax(0, 5fr) minmax(0, 6fr); background: #fff }
aside > * { overflow: auto; padding: 10px 16px }
.about { grid-column: 1 / -1; max-height: 20vh; border-bottom: 1px solid #e2e8f0 }
.about b { margin-right: 10px; font-size: 15px }
.about p { margin: 4px 0 0; color: #b91c1c; white-space: pre-wrap }
.hint, .faint { color: #64748b }
.hint { grid-area: 1 / 1 / -1 / -1; margin: auto; padding: 16px; text-align: center }
table { width: 100%; margin-top: 4px; border-collapse: collapse }
td { padding: 2px 8px; overflow-wrap: anywhere }
td:last-child { text-align: right }
tr[tabindex] { cursor: pointer }
tr[tabindex]:hover { background: #f1f5f9 }
tr[tabindex].chosen { background: #fef3c7 }
tr.pruned td:first-child { color: #94a3b8; text-decoration: line-through }
.tag { padding: 1px 7px; border-radius: 9px; background: #f1f5f9; color: #475569; font-size: 11px; white-space: nowrap }
pre { margin: 6px 0; padding: 8px 10px; border-radius: 6px; background: #f8fafc; font: 12px/1.5 ui-monospace, monospace; white-space: pre-wrap; overflow-wrap: anywhere }
pre .field { color: #4f46e5 }
pre .stream { color: #0d9488 }
pre .literal { color: #b45309 }
#lineage p { margin: 4px 0 }
#lineage ul { margin: 0 0 0 6px; padding-left: 12px; border-left: 2px solid #fde68a; list-style: none }
#lineage > ul { margin: 0 0 14px; padding: 0; border: 0 }
)css"
