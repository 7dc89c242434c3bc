"use strict";
// What the reader has clicked. Everything that can be highlighted has a key: v7 for a value, b2 for a block, s0 for a
// stack object, and for the input l5 for a line and n3 for another name. Keys never hold text from the input.
// One style sheet colours them, so that it also holds for the columns that are drawn later.

const HUES = [48, 160, 330, 200, 20, 270, 95];

/** From each chosen key to its hue. */
const chosen = new Map();

/** Gives the keys that light up together with one. The page sets it for each function. */
let companionsOf = () => [];

function toggleHighlight(key) {
  if (!chosen.delete(key)) {
    const used = [...chosen.values()];
    chosen.set(key, HUES.find(hue => !used.includes(hue)) ?? HUES[chosen.size % HUES.length]);
  }
  paintHighlights();
  return chosen.has(key);
}

function clearHighlights() {
  chosen.clear();
  paintHighlights();
}

function paintHighlights() {
  const rules = [...chosen].flatMap(([key, hue]) => [key, ...companionsOf(key)].map(each => `
    [data-key="${each}"] { --highlight: hsl(${hue} 95% 52% / 0.55); color: var(--ink); }
    .line[data-keys~="${each}"] { background: hsl(${hue} 95% 52% / ${each.startsWith("l") ? 0.3 : 0.14}); }`));
  document.getElementById("highlights").textContent = rules.join("");
}

/** Scrolls a pane to the first thing with a key, unless one is in sight. */
function reveal(pane, key) {
  const frame = pane.getBoundingClientRect();
  const boxes = [...pane.querySelectorAll(`g[data-key="${key}"], .line[data-keys~="${key}"]`)]
    .map(match => match.getBoundingClientRect());
  if (boxes.length > 0 && !boxes.some(box => box.bottom > frame.top && box.top < frame.bottom)) {
    pane.scrollTop += boxes[0].top - frame.top - frame.height / 3;
  }
  if (boxes.length === 1 && pane.id === "graph") {
    pane.scrollLeft += boxes[0].left - frame.left - frame.width / 2;
  }
}
