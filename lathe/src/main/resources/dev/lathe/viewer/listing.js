"use strict";
// Turns a journal into columns, and draws their lines. Journal.java describes the data.
// A column is {name, kind, header: [line], blocks: [{key, name, lines, edges: [{to, probability, kind}]}]}, and a line
// is {text, keys, isNew, tokens()}, where a token is {text, style, key}.

/** Children that are strings become text, never markup. */
function element(tag, attributes, ...children) {
  const isDrawing = ["svg", "g", "rect", "text", "path", "line", "marker", "title"].includes(tag);
  const node = isDrawing ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) node.setAttribute(name, value);
  }
  for (const child of children.flat()) node.append(child);
  return node;
}

/** Splits text at the matches of a pattern, for which `classify` gives the style and the key. */
function tokenize(text, pattern, classify) {
  const tokens = [];
  let position = 0;
  for (const match of text.matchAll(pattern)) {
    tokens.push({text: text.slice(position, match.index)}, {text: match[0], ...classify(match.groups, match[0])});
    position = match.index + match[0].length;
  }
  return [...tokens, {text: text.slice(position)}];
}

const NAME = String.raw`(?:"[^"]*"|[-\w$.]+)`;

const MACHINE_TOKEN = new RegExp([
  String.raw`(?<detail> ![A-Z](?:"[^"]*"|[^"])*?(?= -> |$)|\{tied\})`,
  String.raw`(?<symbol>@${NAME})`,
  String.raw`(?<faint>\{[^}]*\}|(?<=%\d+):[\w:]+|"[^"]*")`,
  String.raw` \((?<probability>[\d.]+)\)`,
  String.raw`%(?<value>\d+)`,
  String.raw`(?<register>\$[\w.]+)`,
  String.raw`#(?<slot>\d+)`,
  String.raw`\b(?<block>b\d+)\b`,
].join("|"), "g");

function percentage(probability) {
  return `${+(100 * probability).toPrecision(3)}%`;
}

function machineTokens(text, heldValues) {
  const held = [...heldValues];
  return tokenize(text, MACHINE_TOKEN, ({detail, symbol, value, register, slot, block, probability}) => {
    if (probability) return {style: "faint", text: ` (${percentage(probability)})`};
    const number = register ? held.shift() : value;
    if (register || value) return {style: "value", key: number ? `v${number}` : undefined};
    if (slot) return {style: "slot", key: `s${slot}`};
    if (block) return {style: "block", key: block};
    return {style: detail ? "detail" : symbol ? "symbol" : "faint"};
  });
}

function assemblyTokens(text, labels) {
  const pattern = /(?<directive>^\s+\.\w.*)|[\w.$]+/g;
  return tokenize(text, pattern, ({directive}, word) =>
    directive ? {style: "faint"} : labels.has(word) ? {style: "block", key: labels.get(word)} : {});
}

function machineColumn(step, journal, earlier) {
  const isAssembly = step.kind === "assembly";
  const labels = new Map();
  const lineAt = number => {
    const [text, origin, held] = journal.lines[number];
    const keys = [...(origin < 0 ? [] : [`l${origin}`]), ...held.filter(Boolean).map(value => `v${value}`)];
    const tokens = () => isAssembly ? assemblyTokens(text, labels) : machineTokens(text, held);
    const isDetail = isAssembly && /^\s+\.(cfi_|loc\b)/.test(text);
    return {text, origin, keys, tokens, isDetail, isNew: earlier !== undefined && !earlier.has(text)};
  };
  const header = step.header.map(lineAt);
  header.forEach(line => line.isDetail = !/^\S|^ +object /.test(line.text));
  const blocks = step.blocks.map(block => ({
    key: `b${block.id}`,
    name: `b${block.id}`,
    lines: block.lines.map(lineAt),
    edges: block.edges.map(([to, probability, kind]) => ({to: `b${to}`, probability, kind})),
  }));
  for (const block of isAssembly ? blocks : []) {
    const opening = block.lines.find(line => !/^\s+\./.test(line.text));
    if (opening?.text.endsWith(":")) labels.set(opening.text.slice(0, -1), block.key);
    opening?.keys.push(block.key);
  }
  return {name: step.name, kind: step.kind, header, blocks, stays: step.stays};
}

const INPUT_TOKEN = new RegExp([
  String.raw`(?<label>(?<=^\s*)${NAME}(?=:))`,
  String.raw`%(?<local>${NAME})`,
  String.raw`(?<symbol>@${NAME})`,
  String.raw`(?<detail>\s*;.*|, ![-\w.]+ ![\w.]+)`,
  String.raw`"[^"]*"`,
].join("|"), "g");

/** Gives a name of the input the key of the machine value that translation made of it. */
function translatedValues(input, translated) {
  const results = new Map();
  for (const line of translated?.blocks.flatMap(block => block.lines) ?? []) {
    const defined = [...line.text.matchAll(/%(\d+):/g)].map(match => `v${match[1]}`);
    if (defined.length > 0) results.set(line.origin, defined);
  }
  const keys = new Map();
  input.forEach((text, number) => {
    const pattern = number === 0 ? `(?<= )%(${NAME})(?=[,)])` : `^\\s*%(${NAME}) =`;
    const names = [...text.matchAll(new RegExp(pattern, "g"))].map(match => match[1]);
    if (names.length === results.get(number)?.length) {
      names.forEach((name, index) => keys.set(name, results.get(number)[index]));
    }
  });
  return keys;
}

function inputColumn(input, translated) {
  const keys = translatedValues(input, translated);
  const keyOf = name => keys.get(name) ?? keys.set(name, `n${keys.size}`).get(name);
  const labels = new Set(input.map(text => text.match(`^\\s*(${NAME}):`)?.[1]));
  const classify = ({label, local, symbol, detail}) => {
    const name = label ?? local;
    if (name !== undefined) return {style: labels.has(name) ? "block" : "value", key: keyOf(name), label};
    return {style: detail ? "detail" : symbol ? "symbol" : undefined};
  };
  const lines = input.map((text, number) => {
    const tokens = tokenize(text, INPUT_TOKEN, classify);
    return {text, keys: [`l${number}`], tokens: () => tokens};
  });
  const blocks = [];
  for (const line of lines.slice(1)) {
    const tokens = line.tokens();
    const label = tokens.find(token => token.label)?.label;
    if (label !== undefined || blocks.length === 0) {
      blocks.push({key: keyOf(label), name: label ?? "entry", lines: [], edges: []});
    }
    blocks.at(-1).lines.push(line);
    tokens.forEach((token, index) => {
      const before = tokens[index - 1]?.text ?? "";
      if (token.style === "block" && /\blabel\s+$/.test(before)) {
        blocks.at(-1).edges.push({to: token.key, kind: before.includes("unwind") ? "UNWIND" : "NORMAL"});
      }
    });
  }
  return {name: "IR", kind: "input", header: lines.slice(0, 1), blocks};
}

function columnsOf(journal) {
  const columns = [];
  let earlier;
  for (const step of journal.steps) {
    if (step.kind === "unchanged") {
      if (columns.at(-1).kind !== "unchanged") columns.push({kind: "unchanged", names: []});
      columns.at(-1).names.push(step.name);
      continue;
    }
    const column = machineColumn(step, journal, step.kind === "code" ? earlier : undefined);
    columns.push(column);
    if (step.kind === "code") earlier = new Set(linesOf(column).map(line => line.text));
  }
  return journal.input.length === 0 ? columns : [inputColumn(journal.input, columns[0]), ...columns];
}

function linesOf(column) {
  return [...column.header, ...column.blocks.flatMap(block => block.lines)];
}

function drawLine(line) {
  const tokens = line.tokens();
  const keys = new Set([...line.keys, ...tokens.map(token => token.key).filter(Boolean)]);
  const style = ["line", line.isNew ? "new" : "", line.isDetail ? "detail" : ""].join(" ").trim();
  return element("div", {class: style, "data-keys": [...keys].join(" ") || undefined}, tokens.map(({text, style, key}) =>
    style === undefined ? text : element("span", {class: style, "data-key": key}, text)));
}
