
// The picture of a cluster: its nodes in a ring, and the messages in flight between them.
//
// Text is never scaled to fit. Each channel's cards ride on its arrow, in the largest of a few sizes at which none covers
// another. If there is no such size, dots ride on the arrows, and the cards stand in a list beside the ring.
// If that leaves no room for a ring, the nodes stand in a row above the list.
class ClusterPicture {
  // The sizes of text to try, as multiples of the least, and the widths at which a card wraps, as shares of the room.
  static #sizes = [1.6, 1.3, 1.15, 1];
  static #widths = [0.62, 0.42, 0.25];
  // With more arrows than this, nobody could tell which card is on which.
  static #mostLabelled = 22;

  #lines = new Lines();
  #nodes = make("div", "nodes");
  #dots = make("ul", "dots");
  #flights = make("ul", "flights");
  #leaving = make("ul", "leaving");
  #ring = make("div", "ring", this.#lines.element, this.#nodes, this.#dots);
  element = make("div", "cluster", this.#ring, this.#leaving, this.#flights);

  #cluster;
  #scene;
  #messages = []; // those in flight
  #room;
  #unit; // the least size of text
  #boxes; // the nodes'
  #fitted; // the measures for which it was drawn
  #travellers = []; // see travel.js

  constructor() {
    this.#flights.ariaLabel = "Messages in flight";
    this.#dots.ariaHidden = this.#leaving.ariaHidden = true;
  }

  // show draws a scene. If it follows from the one in view by a step, the messages travel.
  show(cluster, scene, follows) {
    const before = this.#travellers;
    this.#cluster = cluster;
    this.#scene = scene;
    this.#messages = (scene.flights ?? []).map((i) => cluster.messages[i]);
    this.#leaving.style.cssText = this.#flights.style.cssText; // cards leave at the size that they had
    this.#draw();
    if (!follows || !this.element.clientWidth || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const atNode = (i, box) => within({ ...box, x: this.#boxes[i].x, y: this.#boxes[i].y }, this.#room);
    travel(before, this.#travellers, cluster.messages?.[scene.received], this.#leaving, atNode);
  }

  // fit draws the scene again, if the room for it has changed.
  fit() {
    if (this.#scene && this.#fitted !== this.#measure()) this.#draw();
  }

  #measure() {
    return [this.element.clientWidth, this.element.clientHeight, fontSize(this.element)].join();
  }

  #draw() {
    this.#fitted = this.#measure();
    this.#unit = fontSize(this.element);
    this.#travellers = [];
    for (const list of [this.#dots, this.#flights, this.#leaving]) list.replaceChildren();
    this.#flights.dataset.count = this.#messages.length + (this.#scene.more ?? 0);
    this.element.classList.remove("listed", "flooded");
    if (!this.element.clientWidth || !this.element.clientHeight) return; // it is hidden
    this.#drawRing();
    if (!this.#label()) this.#list();
  }

  #drawRing() {
    const { nodes, roles } = this.#cluster, scene = this.#scene;
    const room = (this.#room = { w: this.#ring.clientWidth, h: this.#ring.clientHeight });
    const elements = nodes.map(({ name, service }, i) => {
      const role = roles[scene.roles[i]], element = make("div", `node ${role.class}`, make("b", "", name), " ", make("span", "", role.words));
      for (const [name, on] of Object.entries({ service, frozen: role.paused, acting: i === scene.actor, apart: scene.side?.includes(i) })) element.classList.toggle(name, !!on);
      return Object.assign(element, { title: `${name}: ${role.words}` });
    });
    this.#nodes.replaceChildren(...elements);
    // The nodes take a share of the room. Where it is too small they lose their words, and colour alone tells their roles.
    const size = Math.max(this.#unit, Math.min(Math.sqrt((room.w * room.h) / Math.max(4, nodes.length)) / 15, 1.5 * this.#unit));
    this.#nodes.style.fontSize = `${size}px`;
    for (const tight of [false, true]) {
      this.#nodes.classList.toggle("tight", tight);
      this.#boxes = ring(elements.map(sizeOf), room, 0.6 * this.#unit);
      if (this.#apart(0.5 * this.#unit)) break;
    }
    elements.forEach((element, i) => put(element, this.#boxes[i]));
    this.#lines.clear(this.#unit);
    this.#drawNetwork();
  }

  #apart(gap = -1) {
    return !this.#boxes.some((a, i) => this.#boxes.slice(0, i).some((b) => meet(a, b, gap)));
  }

  #drawNetwork() {
    const { cut = [], side = [], discarded = [] } = this.#scene;
    const isCut = (a, b) => cut.some(([from, to]) => from === a && to === b);
    for (const [a, b] of this.#cluster.links ?? []) {
      const from = this.#boxes[a], to = this.#boxes[b];
      const broken = isCut(a, b) && isCut(b, a) ? "cut" : side.includes(a) !== side.includes(b) ? "parted" : "";
      this.#lines.path(`link ${broken}`, [from, to]);
      if (broken) this.#lines.cross(broken, partWay(from, to, 0.5));
    }
    for (const [className, ways] of [["cut", cut.filter(([a, b]) => !isCut(b, a))], ["discarded", discarded]]) {
      for (const [from, to] of ways) {
        const arrow = this.#arrowOf({ from, to });
        this.#lines.arrow(className, arrow);
        this.#lines.cross(className, partWay(arrow.from, arrow.to, 0.65));
      }
    }
  }

  #arrowOf({ from, to }) {
    return arrowBetween(this.#boxes[from], this.#boxes[to], this.#room, this.#unit);
  }

  #dot(messages, at) {
    const element = make("li", `dot ${hue(messages[0])}`), box = square(at, 0.85 * this.#unit);
    this.#dots.append(element);
    put(element, box);
    this.#travellers.push({ element, messages, box, isDot: true });
  }

  #card(messages) {
    const received = this.#cluster.messages[this.#scene.received], [first] = messages;
    const passesOn = received?.kind === first.kind && received.to === first.from && this.#scene.sent?.includes(first.id);
    return card(messages, this.#cluster.nodes, passesOn ? received.text : undefined);
  }

  // label puts each channel's cards on its arrow, the oldest on top. It reports whether they fit.
  #label() {
    const channels = byChannel(this.#messages);
    if (channels.length > ClusterPicture.#mostLabelled || this.#scene.more) return false;
    const stacks = channels.map((runs) => runs.map((messages) => this.#card(messages)));
    const arrows = channels.map(([[first]]) => this.#arrowOf(first));
    this.#flights.replaceChildren(...stacks.flat().map(({ element }) => element));
    // Large cards would hide a busy picture, even where they fit.
    for (const size of ClusterPicture.#sizes.filter((size) => size === 1 || size ** 4 * channels.length <= 28)) {
      for (const width of ClusterPicture.#widths) {
        this.#flights.style.fontSize = `${size}em`;
        this.#flights.style.setProperty("--widest", `max(${width * this.#room.w}px, 11em)`);
        const sizes = stacks.map((stack) => stack.map(({ element }) => hug(element)));
        const whole = sizes.map((list) => ({ w: Math.max(...list.map(({ w }) => w)), h: list.reduce((sum, { h }) => sum + h, 0) }));
        const boxes = labelled(arrows, whole, [...this.#boxes, ...this.#lines.cuts], this.#room, this.#unit);
        if (!boxes) continue;
        boxes.forEach((box, i) => this.#hang(stacks[i], sizes[i], box, arrows[i]));
        return true;
      }
    }
    return false;
  }

  #hang(stack, sizes, box, arrow) {
    const [oldest] = stack[0].messages;
    this.#lines.arrow(hue(oldest), arrow);
    if (!meet(box, square(box.anchor, 0), 0)) {
      this.#lines.path(`tether ${hue(oldest)}`, [box.anchor, box]);
      this.#dot(stack.flatMap(({ messages }) => messages), box.anchor);
    }
    let top = box.y - box.h / 2;
    stack.forEach((card, i) => {
      const own = { ...sizes[i], x: box.x, y: top + sizes[i].h / 2 };
      put(card.element, own);
      this.#travellers.push({ ...card, box: own });
      top += own.h;
    });
  }

  #list() {
    const cards = bySender(this.#messages).map((messages) => this.#card(messages).element);
    if (this.#scene.more) cards.push(make("li", "", `and ${this.#scene.more} more`));
    this.#flights.replaceChildren(...cards);
    this.element.classList.add("listed");
    this.element.classList.toggle("tall", this.#room.w < 1.25 * this.#room.h);
    // The list gives up the size of its text before it takes more of the room.
    for (const [size, share] of [[1.45, 36], [1.3, 36], [1.15, 36], [1, 36], [1, 48], [1, 60], [1, 72]]) {
      this.#flights.style.fontSize = `${size}em`;
      this.element.style.setProperty("--share", `${share}%`);
      if (!overflows(this.#flights)) break;
    }
    this.#drawRing();
    if (overflows(this.#flights) || !this.#apart()) {
      this.element.classList.add("flooded");
      this.#nodes.classList.add("tight");
      return;
    }
    for (const queue of byChannel(this.#messages).map((runs) => runs.flat())) {
      const arrow = this.#arrowOf(queue[0]), length = distance(arrow.from, arrow.to);
      this.#lines.arrow(`thin ${hue(queue[0])}`, arrow);
      // The oldest is ahead. They keep off the middle, where arrows cross.
      const gap = Math.min(this.#unit, (0.4 * length) / queue.length);
      queue.forEach((message, i) => this.#dot([message], toward(arrow.from, arrow.to, 0.42 * length - i * gap)));
    }
  }
}
