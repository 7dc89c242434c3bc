"use strict";
// Draws a control flow graph in layers. Each block lies below all that reach it without closing a loop, an edge takes a
// place of its own in every layer that it passes, and sweeps then move each node towards its neighbours.

const GRAPH = {layer: 48, height: 22, character: 6.8, gap: 14, margin: 24, longestName: 16, sweeps: 4, mostBends: 30000};

/** Marks the edges that close a loop, and gives the nodes in reverse postorder. */
function searchDepthFirst(nodes) {
  const order = [];
  for (const root of nodes) {
    const path = root.isSeen ? [] : [root];
    while (path.length > 0) {
      const node = path.at(-1);
      node.isSeen = node.isOpen = true;
      const edge = node.edges[node.visits++];
      if (edge === undefined) {
        node.isOpen = false;
        order.push(path.pop());
      } else if (edge.target.isSeen) {
        edge.isBack = edge.target.isOpen;
      } else {
        path.push(edge.target);
      }
    }
  }
  return order.reverse();
}

function nodesOf(blocks) {
  const nodes = new Map(blocks.map(block => {
    const label = block.name.length > GRAPH.longestName ? `${block.name.slice(0, GRAPH.longestName - 1)}\u2026` : block.name;
    return [block.key, {block, label, width: label.length * GRAPH.character + 20, rank: 0, visits: 0, above: [], below: []}];
  }));
  for (const node of nodes.values()) {
    const distinct = new Map(node.block.edges.filter(edge => nodes.has(edge.to)).map(edge => [edge.to, edge]));
    node.edges = [...distinct.values()].map(edge => ({...edge, source: node, target: nodes.get(edge.to)}));
  }
  return [...nodes.values()];
}

/** Gives each edge its `stops` from the top down: its two ends, and between them a bend in each layer. */
function layersOf(nodes) {
  for (const node of searchDepthFirst(nodes)) {
    for (const edge of node.edges.filter(each => !each.isBack)) {
      edge.target.rank = Math.max(edge.target.rank, node.rank + 1);
    }
  }
  const layers = [];
  const place = node => (layers[node.rank] ??= []).push(node);
  nodes.forEach(place);
  let bends = 0;
  for (const edge of nodes.flatMap(node => node.edges).filter(each => each.source !== each.target)) {
    const [top, bottom] = edge.isBack ? [edge.target, edge.source] : [edge.source, edge.target];
    edge.stops = [top];
    for (let rank = top.rank + 1; rank < bottom.rank && bends++ < GRAPH.mostBends; rank++) {
      edge.stops.push({width: 0, rank, above: [], below: []});
      place(edge.stops.at(-1));
    }
    edge.stops.push(bottom);
    edge.stops.slice(1).forEach((stop, index) => {
      stop.above.push(edge.stops[index]);
      edge.stops[index].below.push(stop);
    });
  }
  return layers;
}

/** Sorts a layer by where its nodes would like to be, and pushes those that collide apart from their common middle. */
function arrangeLayer(layer, side) {
  for (const node of layer) {
    node.wish = node[side].length === 0 ? node.x ?? 0 : node[side].reduce((sum, other) => sum + other.x, 0) / node[side].length;
  }
  layer.sort((one, other) => one.wish - other.wish);
  const runs = [];
  let offset = 0;
  for (const node of layer) {
    const room = node.width + GRAPH.gap + (node.edges?.some(edge => edge.target === node) ? GRAPH.gap : 0);
    node.x = offset + room / 2;
    offset += room;
    runs.push({count: 1, shift: node.wish - node.x});
    while (runs.length > 1 && runs.at(-2).shift > runs.at(-1).shift) {
      const [left, right] = runs.splice(-2);
      const count = left.count + right.count;
      runs.push({count, shift: (left.shift * left.count + right.shift * right.count) / count});
    }
  }
  runs.flatMap(run => Array(run.count).fill(run.shift)).forEach((shift, index) => layer[index].x += shift);
}

function edgePath(edge) {
  const top = node => GRAPH.margin / 2 + node.rank * GRAPH.layer;
  if (edge.stops === undefined) {
    const x = edge.source.x + edge.source.width / 2;
    return `M${x},${top(edge.source) + 17} c20,8 20,-20 0,-12`;
  }
  // An edge leaves a block on the side that it is heading for, and a back edge keeps clear of its opposite.
  const port = (node, other) => {
    const reach = Math.max(node.width / 2 - 6, 0);
    return node.x + Math.max(-reach, Math.min(reach, (other.x - node.x) / 4 + (edge.isBack ? 9 : 0)));
  };
  const points = edge.stops.slice(1).flatMap((lower, index) => {
    const upper = edge.stops[index];
    return [[port(upper, lower), top(upper) + GRAPH.height], [port(lower, upper), top(lower)]];
  });
  if (edge.isBack) points.reverse();
  return points.map(([x, y], index) => {
    if (index % 2 === 0) return `${index === 0 ? "M" : "L"}${x},${y}`;
    const [fromX, fromY] = points[index - 1];
    const middle = (fromY + y) / 2;
    return `C${fromX},${middle} ${(3 * x + fromX) / 4},${middle} ${x},${y}`;
  }).join(" ");
}

function drawEdge(edge) {
  const share = edge.probability === undefined ? "" : `, ${percentage(edge.probability)}`;
  return element("path", {
    class: `edge ${edge.kind}${edge.isBack ? " back" : ""}`,
    d: edgePath(edge),
    "stroke-width": 0.7 + 1.3 * (edge.probability ?? 0.5),
  }, element("title", {}, `${edge.source.block.name} to ${edge.target.block.name}${share}`));
}

function drawNode({block, label, x, width, rank}) {
  const y = GRAPH.margin / 2 + rank * GRAPH.layer;
  return element("g", {"data-key": block.key},
    element("title", {}, block.lines.slice(0, 40).map(line => line.text).join("\n")),
    element("rect", {x: x - width / 2, y, width, height: GRAPH.height, rx: 5}),
    element("text", {x, y: y + GRAPH.height / 2}, label));
}

function drawGraph(blocks) {
  const nodes = nodesOf(blocks);
  const layers = layersOf(nodes);
  layers.forEach(layer => arrangeLayer(layer, "above"));
  for (let sweep = 0; sweep < GRAPH.sweeps; sweep++) {
    layers.toReversed().forEach(layer => arrangeLayer(layer, "below"));
    layers.forEach(layer => arrangeLayer(layer, "above"));
  }
  const left = layers.reduce((least, [first]) => Math.min(least, first.x - first.width / 2), 0) - GRAPH.margin;
  const right = layers.reduce((most, layer) => Math.max(most, layer.at(-1).x + layer.at(-1).width / 2), 0) + GRAPH.margin;
  const height = layers.length * GRAPH.layer;
  const arrow = element("marker",
    {id: "arrow", markerUnits: "userSpaceOnUse", markerWidth: 7, markerHeight: 7, refX: 6, refY: 3.5, orient: "auto"},
    element("path", {d: "M0,0 L7,3.5 L0,7 z"}));
  return element("svg", {width: right - left, height, viewBox: `${left} 0 ${right - left} ${height}`},
    arrow, nodes.flatMap(node => node.edges).map(drawEdge), nodes.map(drawNode));
}
