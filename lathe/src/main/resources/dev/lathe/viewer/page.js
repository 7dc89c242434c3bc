"use strict";
// Lays out the chosen function's columns, and answers clicks.

/** In a function with more lines, only the first and the last column start open, so that the page loads at once. */
const MOST_LINES_FOR_ALL = 600;

const byId = id => document.getElementById(id);
const journals = JSON.parse(byId("journals").textContent);

/** The columns that can be opened, and the one whose graph is drawn. */
let views = [];
let current;

function open(view) {
  const {column, section, listing} = view;
  if (listing.childElementCount === 0) {
    listing.append(element("div", {class: "code"}, column.kind === "ranges" ? drawRanges(column) : linesOf(column).map(drawLine)));
  }
  section.classList.remove("folded");
}

function makeCurrent(view) {
  if (view === current) return;
  current = view;
  for (const each of views) {
    each.section.classList.toggle("current", each === view);
    each.button.classList.toggle("current", each === view);
  }
  const graph = byId("graph");
  byId("graph-title").replaceChildren("Control flow", element("small", {}, view.column.name));
  graph.replaceChildren(drawGraph(view.column.blocks));
  graph.scrollTop = 0;
  if (view.column.blocks.length > 0) reveal(graph, view.column.blocks[0].key);
}

function viewOf(column) {
  const listing = element("div", {class: "listing"});
  const fold = element("button", {class: "fold", title: "Fold", "aria-label": "Fold"}, "\u2212");
  const size = element("small", {}, `${linesOf(column).length} lines`);
  const section = element("section", {class: "folded", "data-kind": column.kind, "data-step": column.name},
    element("h2", {}, column.name, size, fold), listing);
  const view = {column, section, listing, button: element("button", {}, column.name)};
  section.addEventListener("click", event => {
    if (event.target === fold) {
      section.classList.add("folded");
    } else {
      open(view);
      makeCurrent(view);
    }
  });
  view.button.addEventListener("click", () => {
    open(view);
    makeCurrent(view);
    section.scrollIntoView({inline: "center"});
  });
  return view;
}

function drawUnchanged({names}) {
  const text = `no change: ${names.join(", ")}`;
  return element("section", {class: "unchanged", title: text}, text);
}

function show(journal) {
  const columns = columnsOf(journal);
  const slots = slotsOfValues(columns);
  companionsOf = key => slots.get(key) ?? [];
  clearHighlights();
  document.title = `${journal.name} \u2013 Lathe`;
  views = columns.filter(column => column.kind !== "unchanged").map(viewOf);
  byId("steps").replaceChildren(...views.map(view => view.button));
  byId("columns").replaceChildren(...columns.map(column =>
    views.find(view => view.column === column)?.section ?? drawUnchanged(column)));
  const isSmall = views.every(view => linesOf(view.column).length <= MOST_LINES_FOR_ALL);
  (isSmall ? views : [views[0], views.at(-1)]).forEach(open);
  makeCurrent(views[0]);
}

/** A click means the value or block under it, and elsewhere in a line the line of the input that it comes from. */
function highlightClicked({target}) {
  const key = target.closest("[data-key]")?.dataset.key ?? target.closest("[data-keys]")?.dataset.keys.match(/^l\d+/)?.[0];
  if (key !== undefined && getSelection().isCollapsed && toggleHighlight(key)) {
    [byId("graph"), ...views.map(view => view.listing)].forEach(pane => reveal(pane, key));
  }
}

document.addEventListener("click", highlightClicked);
document.addEventListener("keydown", event => event.key === "Escape" && clearHighlights());
byId("details").addEventListener("change", event => document.body.classList.toggle("details", event.target.checked));
byId("function").addEventListener("change", event => show(journals[event.target.selectedIndex]));
byId("function").append(...journals.map(journal => element("option", {}, journal.name)));
show(journals[0]);
