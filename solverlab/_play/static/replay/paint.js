// What the views draw with: the page's colours, and a grid of cells fitted to the canvas.

const NAMES = [
  "card", "well", "line", "text", "faint", "accent", "good", "bad", "o", "x", "wall", "light-square",
  "dark-square", "cold", "hot", "now", "seen", "fresh", "frontier", "answer", "sealed", "skipped", "draw",
];

/** The colours by their names in the style sheet, as #rrggbb. */
export function readColours(element) {
  const [style, pen] = [getComputedStyle(element), document.createElement("canvas").getContext("2d")];
  const plain = (name) => Object.assign(pen, { fillStyle: style.getPropertyValue(`--${name}`) }).fillStyle;
  return Object.fromEntries(NAMES.map((name) => [name, plain(name)]));
}

const channels = (colour) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));

/** An opaque pixel, as a little-endian canvas stores it. */
const pack = ([red, green, blue]) => (0xff << 24) | (blue << 16) | (green << 8) | red;

export const pixel = (colour) => pack(channels(colour));

/** `count` pixels that shade from one colour to another. */
export function shades(from, to, count) {
  const [first, last] = [channels(from), channels(to)];
  const shade = (step) => first.map((value, at) => Math.round(value + ((last[at] - value) * step) / (count - 1)));
  return Int32Array.from({ length: count }, (_, step) => pack(shade(step)));
}

/** Pixels of many hues, of which neighbours in the list differ most. */
export const HUES = Int32Array.from({ length: 256 }, (_, step) =>
  pack([0, 2, 4].map((third) => Math.round(165 + 70 * Math.cos(2.39996 * step + (third * Math.PI) / 3)))),
);

export function write(pen, text, x, y, size, colour, align = "center") {
  pen.font = `600 ${size}px system-ui, sans-serif`;
  Object.assign(pen, { fillStyle: colour, textAlign: align, textBaseline: "middle" });
  pen.fillText(text, x, y);
}

/** A picture whose `pixels` are set one by one, which is far quicker than drawing each cell. */
export class Bitmap {
  constructor(width, height) {
    this.canvas = Object.assign(document.createElement("canvas"), { width, height });
    this.image = new ImageData(width, height);
    this.pixels = new Int32Array(this.image.data.buffer);
  }

  draw(pen, left, top, width, height) {
    this.canvas.getContext("2d").putImageData(this.image, 0, 0);
    pen.imageSmoothingEnabled = width * devicePixelRatio < 2 * this.canvas.width;
    pen.drawImage(this.canvas, left, top, width, height);
  }
}

/** The shape of a canvas for this board, kept within what a screen can show. */
export const aspectOf = ({ rows, cols }) => Math.min(Math.max(cols / rows, 0.8), 3);

/** A board in the middle of the canvas. */
export class Cells {
  constructor({ pen, width, height }, { rows, cols }, margin = 2) {
    const side = Math.min((width - 2 * margin) / cols, (height - 2 * margin) / rows);
    Object.assign(this, { pen, rows, cols, side, left: (width - side * cols) / 2, top: (height - side * rows) / 2 });
  }

  x(cell) {
    return this.left + ((cell % this.cols) + 0.5) * this.side;
  }

  y(cell) {
    return this.top + (Math.floor(cell / this.cols) + 0.5) * this.side;
  }

  cover(bitmap) {
    bitmap.draw(this.pen, this.left, this.top, this.side * this.cols, this.side * this.rows);
  }

  /** Thin lines between the cells. */
  rule(colour) {
    const { pen, left, top, side, rows, cols } = this;
    pen.fillStyle = colour;
    for (let col = 1; col < cols; col++) pen.fillRect(left + col * side - 0.5, top, 1, rows * side);
    for (let row = 1; row < rows; row++) pen.fillRect(left, top + row * side - 0.5, cols * side, 1);
  }

  /** Lines through the middles of cells, each a list. Widths and radii are shares of a cell. */
  lines(lines, colour, width, fewestPixels = 1.5) {
    const { pen } = this;
    pen.beginPath();
    for (const cells of lines) {
      cells.forEach((cell, index) => pen[index ? "lineTo" : "moveTo"](this.x(cell), this.y(cell)));
    }
    const lineWidth = Math.max(fewestPixels, width * this.side);
    Object.assign(pen, { strokeStyle: colour, lineWidth, lineJoin: "round", lineCap: "round" }).stroke();
  }

  dot(cell, colour, radius, fewestPixels = 3) {
    this.pen.beginPath();
    this.pen.arc(this.x(cell), this.y(cell), Math.max(fewestPixels, radius * this.side), 0, 2 * Math.PI);
    Object.assign(this.pen, { fillStyle: colour }).fill();
  }
}
