
// The lines under a cluster's nodes and cards, drawn in pixels.
class Lines {
  element = shape("svg", "lines", { "aria-hidden": true });
  cuts = []; // the boxes of the crosses on cut links, which no card may hide
  #unit;

  // clear begins again, with marks that suit a size of text.
  clear(unit) {
    this.element.replaceChildren();
    this.cuts = [];
    this.#unit = unit;
  }

  path(className, ...lines) {
    this.element.append(shape("path", className, { d: lines.map((points) => `M${points.map(({ x, y }) => `${x} ${y}`).join("L")}`).join("") }));
  }

  arrow(className, { from, to }) {
    const length = 0.9 * this.#unit;
    this.path(`way ${className}`, [from, toward(to, from, length)]);
    this.path(`head ${className}`, [to, toward(to, from, length, 0.4 * length), toward(to, from, length, -0.4 * length)]);
  }

  cross(className, { x, y }) {
    const r = 0.4 * this.#unit;
    if (className === "cut") this.cuts.push(square({ x, y }, 2 * r));
    this.path(`cross ${className}`, [{ x: x - r, y: y - r }, { x: x + r, y: y + r }], [{ x: x - r, y: y + r }, { x: x + r, y: y - r }]);
  }
}
