// Puts what the back end sent on a canvas: cells, and the outlines of an inspection.

const GRID_FROM_CSS_PIXELS = 10;
const GRID_COLOR = "#26303b";
const HALO = "#000000";
const CURSOR = { color: "#ffffff" };

/** One pixel for each of a pane's codes. */
export function paintBitmap(bitmap, { width, height, codes, colors }) {
  if (bitmap.width !== width || bitmap.height !== height) Object.assign(bitmap, { width, height });
  const channels = colors.flatMap((color) => [
    ...[1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16)),
    255,
  ]);
  const table = new Uint32Array(Uint8Array.from(channels).buffer);
  const image = new ImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  for (let at = 0; at < codes.length; at++) pixels[at] = table[codes[at]];
  bitmap.getContext("2d").putImageData(image, 0, 0);
}

export function drawCells(context, bitmap, pane, { scale, left, top }, board) {
  const area = [left, top, board.width * scale, board.height * scale];
  const step = pane.shrink * scale;
  context.clearRect(0, 0, context.canvas.width, context.canvas.height);
  context.fillStyle = pane.colors[0];
  context.fillRect(...area);
  context.imageSmoothingEnabled = step < 1;
  const corner = [left + pane.left * scale, top + pane.top * scale];
  context.drawImage(bitmap, ...corner, pane.width * step, pane.height * step);
  Object.assign(context, { strokeStyle: GRID_COLOR, lineWidth: 1 });
  if (scale >= GRID_FROM_CSS_PIXELS * devicePixelRatio) drawGrid(context, area, scale);
  context.strokeRect(left - 0.5, top - 0.5, area[2] + 1, area[3] + 1);
}

function drawGrid(context, [left, top, width, height], scale) {
  const lines = (start, length, limit, draw) => {
    const first = start + Math.max(1, Math.ceil(-start / scale)) * scale;
    const stop = Math.min(start + length - 1, limit);
    for (let at = first; at < stop; at += scale) draw(Math.round(at));
  };
  context.fillStyle = GRID_COLOR;
  lines(left, width, context.canvas.width, (x) => context.fillRect(x, top, 1, height));
  lines(top, height, context.canvas.height, (y) => context.fillRect(left, y, width, 1));
}

export function drawOutlines(context, cell, outlines, { scale, left, top }) {
  const corner = ([x, y]) => [left + x * scale, top + y * scale];
  const middle = ([x, y]) => corner([x + 0.5, y + 0.5]);
  for (const outline of outlines) {
    for (const other of outline.cells) {
      if (outline.linked) drawLink(context, middle(cell), middle(other), outline, scale);
      outlineCell(context, corner(other), scale, outline);
    }
  }
  drawLocator(context, middle(cell), scale, CURSOR);
}

export const drawCursor = (context, cell, placement) =>
  drawOutlines(context, cell, [{ ...CURSOR, cells: [cell] }], placement);

export function outlineCell(context, [x, y], side, { color, dashed }) {
  const width = Math.max(1, Math.min(Math.round(side / 10), 3 * devicePixelRatio));
  const isRoomy = side > 10;
  const inset = isRoomy ? 1.5 * width : -width / 2;
  const [left, top, length] = [Math.round(x) + inset, Math.round(y) + inset, Math.round(side)];
  const path = new Path2D();
  path.rect(left, top, length - 2 * inset, length - 2 * inset);
  // A halo keeps a cyan outline visible on a lime cell, but would swallow a small cell.
  if (isRoomy) stroke(context, path, HALO, width * 2);
  stroke(context, path, color, width, dashed ? [width * 1.5, width * 1.5] : []);
}

function drawLink(context, from, to, outline, scale) {
  const path = new Path2D();
  path.moveTo(...from);
  path.lineTo(...to);
  strokeWithHalo(context, path, outline.color);
  drawLocator(context, to, scale, outline);
}

/** A ring that finds a cell too small to be seen at a glance. */
function drawLocator(context, [x, y], scale, { color }) {
  if (scale >= GRID_FROM_CSS_PIXELS * devicePixelRatio) return;
  const path = new Path2D();
  path.arc(x, y, Math.max(4.2 * scale, 10 * devicePixelRatio), 0, 2 * Math.PI);
  strokeWithHalo(context, path, color);
}

function strokeWithHalo(context, path, color) {
  stroke(context, path, HALO, 4 * devicePixelRatio);
  stroke(context, path, color, 2 * devicePixelRatio);
}

function stroke(context, path, strokeStyle, lineWidth, dashes = []) {
  context.save();
  Object.assign(context, { strokeStyle, lineWidth }).setLineDash(dashes);
  context.stroke(path);
  context.restore();
}
