// Zoom and pan, shared by every board on the page. Points are in a canvas's own pixels.

import { clamp } from "./dom.js";

const MAX_CELL_CSS_PIXELS = 64;
const MAX_PICTURE_SIDE = 1024;

class Camera {
  /** The canvases that look through it. */
  canvases = [];
  zoom = 1;

  reset(width, height) {
    Object.assign(this, { width, height, zoom: 1, x: width / 2, y: height / 2 });
  }

  /** Pixels per cell, and where the board's top left corner falls. */
  placement(canvas) {
    const scale = this.#fit(canvas) * this.zoom;
    const corner = (pixels, cells, center) => {
      const slack = pixels - cells * scale;
      return slack >= 0 ? slack / 2 : clamp(pixels / 2 - center * scale, slack, 0);
    };
    const left = corner(canvas.width, this.width, this.x);
    return { scale, left, top: corner(canvas.height, this.height, this.y) };
  }

  /** In cells, with fractions. */
  locate(canvas, [x, y]) {
    const { scale, left, top } = this.placement(canvas);
    return [(x - left) / scale, (y - top) / scale];
  }

  holds = ([x, y]) => x >= 0 && y >= 0 && x < this.width && y < this.height;

  center(canvas = this.canvases[0]) {
    return this.locate(canvas, [canvas.width / 2, canvas.height / 2]);
  }

  pan(canvas, dx, dy) {
    const [x, y] = this.center(canvas);
    const { scale } = this.placement(canvas);
    Object.assign(this, { x: x - dx / scale, y: y - dy / scale });
  }

  /** Zooms so that the cell under `point` stays there. */
  zoomAt(canvas, factor, point = [canvas.width / 2, canvas.height / 2]) {
    const [x, y] = this.locate(canvas, point);
    const most = Math.max(1, (MAX_CELL_CSS_PIXELS * devicePixelRatio) / this.#fit(canvas));
    this.zoom = clamp(this.zoom * factor, 1, most);
    const { scale } = this.placement(canvas);
    this.x = x - (point[0] - canvas.width / 2) / scale;
    this.y = y - (point[1] - canvas.height / 2) / scale;
  }

  /** Brings a cell into view, if it is not. */
  reveal([x, y]) {
    const [left, top, right, bottom] = this.#visible(this.canvases[0]);
    if (x < left || x + 1 > right || y < top || y + 1 > bottom) this.centerOn([x, y]);
  }

  centerOn([x, y]) {
    Object.assign(this, { x: x + 0.5, y: y + 0.5 });
  }

  /** What the back end needs in order to send only what can be seen. */
  extent() {
    if (!this.canvases.length) return {};
    const views = this.canvases.map((canvas) => this.#visible(canvas));
    const edge = (side, pick) => pick(...views.map((view) => view[side]));
    const [left, top] = [0, 1].map((side) => Math.max(0, Math.floor(edge(side, Math.min))));
    const right = Math.min(this.width, Math.ceil(edge(2, Math.max)));
    const bottom = Math.min(this.height, Math.ceil(edge(3, Math.max)));
    const scale = Math.min(...this.canvases.map((canvas) => this.placement(canvas).scale));
    const side = Math.ceil(Math.max(right - left, bottom - top) * scale);
    return {
      window: this.zoom === 1 ? null : [left, top, right, bottom],
      pixels: clamp(side, 1, MAX_PICTURE_SIDE * (this.zoom === 1 ? 1 : 2)),
    };
  }

  #visible(canvas) {
    return [...this.locate(canvas, [0, 0]), ...this.locate(canvas, [canvas.width, canvas.height])];
  }

  #fit(canvas) {
    return Math.min(canvas.width / this.width, canvas.height / this.height);
  }
}

export const camera = new Camera();
