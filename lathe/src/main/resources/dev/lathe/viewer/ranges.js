"use strict";
// Draws the live ranges beside the code that the allocator saw: a lane for each register and spill slot, and a bar for
// each stay of a value. Values that are kept nowhere, and made again when wanted, share the last lanes.

const CHART = {row: 18, lane: 18, digit: 6.5, labelEvery: 450};

/** Gives the lanes from left to right, and each stay its lane's number. Stays that overlap get lanes side by side. */
function lanesOf(stays) {
  const lanes = [];
  for (const stay of stays.toSorted((one, other) => one.order - other.order || one.from - other.from)) {
    stay.lane = lanes.findIndex(lane => lane.place === stay.place && lane.end <= stay.from);
    if (stay.lane < 0) stay.lane = lanes.push({place: stay.place}) - 1;
    lanes[stay.lane].end = stay.to;
  }
  return lanes;
}

function drawStay({value, place, lane, from, to}) {
  const [style, words] = place.startsWith("$") ? ["held", `in ${place}`]
    : place === "" ? ["remade", "is made again when it is wanted"] : ["spilled", `is spilled to ${place}`];
  const [x, y, height] = [lane * CHART.lane, from * CHART.row, (to - from) * CHART.row];
  const label = `%${value}`;
  const labels = [];
  for (let top = 3; top + label.length * CHART.digit < height; top += CHART.labelEvery) {
    labels.push(element("text", {x: x + CHART.lane / 2, y: y + top}, label));
  }
  return element("g", {class: style, "data-key": `v${value}`},
    element("title", {}, `${label} ${words}`),
    element("rect", {x: x + 2.5, y: y + 0.5, width: CHART.lane - 5, height: Math.max(height - 1, 2), rx: 3}),
    labels);
}

/** A dotted line wherever a value changes its place within a block. */
function drawMoves(stays, blockStarts) {
  const endings = new Map(stays.map(stay => [`${stay.value} ${stay.to}`, stay]));
  const middle = stay => (stay.lane + 0.5) * CHART.lane;
  return stays.flatMap(stay => {
    const before = endings.get(`${stay.value} ${stay.from}`);
    return before === undefined || before.lane === stay.lane || blockStarts.has(stay.from) ? []
      : element("path", {class: "move", d: `M${middle(before)},${stay.from * CHART.row} H${middle(stay)}`});
  });
}

/** The chart cuts long lines short, so each has its whole text as a tooltip. */
function drawClippedLine(line) {
    const drawn = drawLine(line);
    drawn.title = line.text.trim();
    return drawn;
}

function drawRanges(column) {
  const stays = column.stays.map(([value, place, order, from, to]) => ({value, place, order, from, to}));
  const lanes = lanesOf(stays);
  const width = lanes.length * CHART.lane;
  const blockStarts = new Set();
  let rows = 0;
  for (const block of column.blocks) {
    blockStarts.add(rows);
    rows += block.lines.length;
  }
  const borders = [...blockStarts].map(row => element("line", {x2: width, y1: row * CHART.row, y2: row * CHART.row}));
  const places = lanes.map(({place}) => place.startsWith("#")
    ? element("span", {class: "slot", "data-key": `s${place.slice(1)}`}, `spill ${place}`)
    : element("span", {class: place === "" ? "faint" : "value"}, place.slice(1) || "remade"));
  return [
    element("div", {class: "places", style: `--lane: ${CHART.lane}px`}, places),
    element("div", {class: "lines"}, linesOf(column).map(drawClippedLine)),
    element("svg", {class: "chart", width, height: rows * CHART.row}, borders, drawMoves(stays, blockStarts), stays.map(drawStay)),
  ];
}

/** From each spilled value's key to those of its slots, whose stores and reloads light up with it. */
function slotsOfValues(columns) {
  const slots = new Map();
  for (const [value, place] of columns.flatMap(column => column.stays ?? [])) {
    if (place.startsWith("#")) slots.set(`v${value}`, [`s${place.slice(1)}`]);
  }
  return slots;
}
