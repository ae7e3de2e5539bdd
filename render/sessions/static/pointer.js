// What a mouse, pen or fingers do on a board: paint, select, pan and zoom.

import { beginStroke } from "./brush.js";
import { camera } from "./camera.js";
import { model, update } from "./model.js";

const WHEEL_ZOOM_PER_PIXEL = 0.002;
const PIXELS_PER_WHEEL_LINE = 30;
// A first finger waits until it has moved this far, in case a second one joins it to pinch.
const TOUCH_SLOP_CSS_PIXELS = 8;

export function listenToPointer(canvas) {
  const points = new Map();
  let gesture = null;

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button > 1) return;
    canvas.setPointerCapture(event.pointerId);
    const point = pointOf(canvas, event);
    points.set(event.pointerId, point);
    if (points.size > 1) gesture = pinching(canvas, points);
    else if (event.pointerType === "touch") gesture = hesitating(canvas, point, event);
    else gesture = toolGesture(canvas, point, event);
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!points.has(event.pointerId)) return;
    points.set(event.pointerId, pointOf(canvas, event));
    gesture?.move(points.get(event.pointerId));
  });
  for (const type of ["pointerup", "pointercancel"]) {
    canvas.addEventListener(type, (event) => {
      if (!points.delete(event.pointerId)) return;
      if (type === "pointerup") gesture?.release?.();
      gesture = null;
    });
  }
  canvas.addEventListener("wheel", (event) => zoomByWheel(canvas, event), { passive: false });
}

function pointOf(canvas, { clientX, clientY }) {
  const box = canvas.getBoundingClientRect();
  return [
    ((clientX - box.left) * canvas.width) / box.width,
    ((clientY - box.top) * canvas.height) / box.height,
  ];
}

const distance = ([ax, ay], [bx, by]) => Math.hypot(ax - bx, ay - by);

function toolGesture(canvas, start, { button, shiftKey }) {
  if (model.tool === "pan" || button === 1 || shiftKey) return panning(canvas, start);
  const cellAt = (point) => camera.locate(canvas, point).map(Math.floor);
  const apply = model.tool === "paint" ? beginStroke() : select;
  apply(cellAt(start));
  return { move: (point) => apply(cellAt(point)) };
}

function select(cell) {
  if (camera.holds(cell)) update({ selected: cell, playing: false, outlined: null });
}

/** A tap uses the tool. A swipe paints only with Paint; otherwise it moves the board or the page. */
function hesitating(canvas, start, event) {
  let gesture = null;
  const useTool = () => toolGesture(canvas, start, event);
  return {
    move(point) {
      const moved = distance(start, point) > TOUCH_SLOP_CSS_PIXELS * devicePixelRatio;
      if (moved) gesture ??= model.tool === "paint" ? useTool() : panning(canvas, start);
      gesture?.move(point);
    },
    release: () => gesture ?? useTool(),
  };
}

function panning(canvas, last) {
  return {
    move(point) {
      camera.pan(canvas, point[0] - last[0], point[1] - last[1]);
      last = point;
      update();
    },
  };
}

function pinching(canvas, points) {
  const measure = () => {
    const [a, b] = points.values();
    return { middle: [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2], span: Math.max(distance(a, b), 1) };
  };
  let last = measure();
  const drag = panning(canvas, last.middle);
  return {
    move() {
      const now = measure();
      camera.zoomAt(canvas, now.span / last.span, last.middle);
      drag.move(now.middle);
      last = now;
    },
  };
}

function zoomByWheel(canvas, event) {
  const pixels = event.deltaY * (event.deltaMode ? PIXELS_PER_WHEEL_LINE : 1);
  // With nothing left to zoom out of, the wheel scrolls the page as usual.
  if (pixels >= 0 && camera.zoom === 1) return;
  event.preventDefault();
  camera.zoomAt(canvas, Math.exp(-pixels * WHEEL_ZOOM_PER_PIXEL), pointOf(canvas, event));
  update();
}
