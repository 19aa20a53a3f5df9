
// Where things go in the picture of a cluster. A box is {x, y, w, h} in pixels, about its centre, and serves as a point.

const distance = (a, b) => Math.hypot(b.x - a.x, b.y - a.y);
const meet = (a, b, gap = 3) => Math.abs(a.x - b.x) < (a.w + b.w) / 2 + gap && Math.abs(a.y - b.y) < (a.h + b.h) / 2 + gap;
const square = ({ x, y }, side) => ({ x, y, w: side, h: side });

// toward returns the point that lies some way along the line from a to b, and some way to the left of it.
function toward(a, b, along, left = 0) {
  const length = distance(a, b) || 1, x = (b.x - a.x) / length, y = (b.y - a.y) / length;
  return { x: a.x + x * along + y * left, y: a.y + y * along - x * left };
}

const partWay = (a, b, share, left = 0) => toward(a, b, distance(a, b) * share, left);

// reach returns how far a box extends from its centre, in the direction from a to b.
const reach = (box, a, b) => distance(a, b) * Math.min(box.w / 2 / Math.abs(b.x - a.x), box.h / 2 / Math.abs(b.y - a.y)) || 0;

// within moves a box just enough to lie in a room of some size.
function within(box, room) {
  const clamp = (at, size, most) => Math.max(size / 2, Math.min(most - size / 2, at));
  return { ...box, x: clamp(box.x, box.w, room.w), y: clamp(box.y, box.h, room.h) };
}

// ring spreads boxes of some sizes clockwise round a room, the first at the top. Two lie along its longer side.
function ring(sizes, room, margin) {
  const n = sizes.length, turn = n === 2 && room.w > room.h ? -Math.PI / 2 : 0;
  const points = sizes.map((_, i) => ({ x: Math.sin(turn + (2 * Math.PI * i) / n), y: -Math.cos(turn + (2 * Math.PI * i) / n) }));
  const free = (side) => Math.max(0, room[side] - Math.max(...sizes.map((size) => size[side])) - 2 * margin);
  const spans = n > 2 ? { w: Math.min(free("w"), 2 * free("h")), h: Math.min(free("h"), 1.5 * free("w")) } : { w: 0.9 * free("w"), h: 0.9 * free("h") };
  const spread = (axis, side) => {
    const all = points.map((p) => p[axis]), least = Math.min(...all), range = Math.max(...all) - least;
    return all.map((at) => room[side] / 2 + (range < 0.01 ? 0 : ((at - least) / range - 0.5) * spans[side]));
  };
  const xs = spread("x", "w"), ys = spread("y", "h");
  return sizes.map((size, i) => ({ ...size, x: xs[i], y: ys[i] }));
}

// arrowBetween returns the ends of the arrow from one node to another. It keeps to its left, and leaves the other side
// for the way back. A node's arrow to itself comes from the middle of the room.
function arrowBetween(a, b, room, unit) {
  if (a === b) {
    const middle = { x: room.w / 2, y: room.h / 2 }, inward = distance(a, middle) < 1 ? { x: a.x, y: 0 } : middle, edge = reach(a, a, inward);
    return { from: toward(a, inward, edge + 3.5 * unit), to: toward(a, inward, edge + 2) };
  }
  return { from: toward(a, b, reach(a, a, b) + 2, 0.45 * unit), to: toward(b, a, reach(b, a, b) + 4, -0.45 * unit) };
}

// spots yields the places for a label of an arrow: on it, if enough of it would still show, and then beside it, ever
// farther off. Each says how far off it is, at what share of the arrow's length, and to which point of the arrow it is tied.
function* spots({ from, to }, size, unit, farthest) {
  const shares = [0.5, 0.4, 0.6, 0.32, 0.68, 0.24, 0.76, 0.16, 0.84], length = distance(from, to);
  if (2 * reach(size, from, to) < length - 3 * unit) {
    for (const share of shares) yield { ...size, ...partWay(from, to, share), off: 0, share, anchor: partWay(from, to, share) };
  }
  const clear = (size.w * Math.abs(to.y - from.y) + size.h * Math.abs(to.x - from.x)) / 2 / (length || 1) + 0.6 * unit;
  for (let off = 1; off <= farthest; off++) {
    for (const side of [1, -1]) {
      for (const share of shares) yield { ...size, ...partWay(from, to, share, side * (clear + (off - 1) * unit)), off, share, anchor: partWay(from, to, off > 1 ? 0.5 : share) };
    }
  }
}

// crosses reports whether an arrow passes under a box.
function crosses({ from, to }, box) {
  const span = { ...partWay(from, to, 0.5), w: Math.abs(to.x - from.x), h: Math.abs(to.y - from.y) };
  const aside = Math.abs((box.x - from.x) * (to.y - from.y) - (box.y - from.y) * (to.x - from.x));
  return meet(span, box, 0) && 2 * aside < box.w * span.h + box.h * span.w;
}

// labelled finds a box for each arrow's label, such that none covers another, an obstacle or an arrow's head, and each
// covers few other arrows. It returns null if there is no room. Short arrows choose first, since they have the fewest places.
function labelled(arrows, sizes, obstacles, room, unit) {
  const taken = [...obstacles, ...arrows.map(({ from, to }) => square(toward(to, from, 0.4 * unit), 0.5 * unit))], boxes = [];
  const length = (i) => Math.round(distance(arrows[i].from, arrows[i].to));
  const farthest = arrows.length > 6 ? 3 : 9; // in a crowd, a label that is far from its arrow misleads

  function free(box, spot) {
    if (taken.some((other) => meet(box, other))) return false;
    if (spot.off === 0) return distance(box, spot) <= unit; // the room's edge has not pushed it off its arrow
    return !meet(box, square(spot.anchor, 0.5 * unit), 0) && !boxes.some((other) => meet(other, square(spot.anchor, unit), 0));
  }

  for (const i of [...arrows.keys()].sort((a, b) => length(a) - length(b))) {
    if (sizes[i].w > room.w || sizes[i].h > room.h) return null;
    let best, least = Infinity;
    for (const spot of spots(arrows[i], sizes[i], unit, farthest)) {
      const box = within(spot, room);
      if (spot.off >= least) break;
      if (!free(box, spot)) continue;
      const cost = spot.off + Math.abs(spot.share - 0.5) + 0.8 * arrows.filter((arrow, k) => k !== i && crosses(arrow, box)).length;
      if (cost < least) [best, least] = [box, cost];
    }
    if (!best) return null;
    boxes[i] = best;
    taken.push(best, square(best.anchor, 0.6 * unit));
  }
  return boxes;
}
