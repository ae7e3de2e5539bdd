// Builds the page from nodes and never from markup, so text from a file stays text.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** Wraps `draw` so that it runs only when its argument differs from the last one. */
export function whenChanged(draw) {
  let last;
  return (value) => {
    const text = JSON.stringify(value ?? null);
    if (text === last) return;
    last = text;
    draw(value);
  };
}

export function swatch(label, color, style = "") {
  const mark = element("span", { className: `swatch ${style}` });
  mark.style.color = color;
  return element("li", {}, mark, label);
}

export const option = (value, text = value, title = "") => element("option", { value, title }, text);

export function definitions(lines, differs = () => false) {
  const row = (line) => {
    const marked = differs(line) ? { className: "differs", title: "Differs between A and B" } : {};
    return element("div", marked, element("dt", {}, line[0]), element("dd", {}, line[1]));
  };
  return element("dl", {}, ...lines.map(row));
}

/** Gives a canvas one pixel for each of the screen's. */
export function fitToScreen(canvas) {
  const width = Math.max(1, Math.round(canvas.clientWidth * devicePixelRatio));
  const height = Math.max(1, Math.round(canvas.clientHeight * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}

const numbers = new Intl.NumberFormat("en-US");
export const number = (value) => numbers.format(value);
export const capitalized = (text) => text[0].toUpperCase() + text.slice(1);
export const plural = (count, noun) => (count === 1 ? noun : `${noun}s`);
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
