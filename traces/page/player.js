
// The player steps through a Reel (see reel.go). All wording is done in Go.
// Only a reel's SVG is set as markup; everything else is set as text.
class Player {
  step = 0;
  #root;
  #reel;
  #parts = {};
  #picture = new ClusterPicture();
  #views = { Diagram: new DiagramView((step) => this.show(step)), State: new StateView(), Story: new StoryView((step) => this.show(step)) };
  #tabs = {};
  #chosen; // the name of the tab that the user chose, if any
  #layout; // all that the arrangement depends on, to tell whether it has changed

  constructor(root, reel, step) {
    this.#root = root;
    const part = (tag, name, ...children) => (this.#parts[name] = make(tag, name, ...children));
    for (const name of ["Nodes", "State", "Diagram", "Story"]) {
      this.#tabs[name] = button(name, "", () => {
        this.#chosen = name;
        this.#fit();
      });
    }
    root.classList.add("player");
    root.tabIndex = 0;
    root.replaceChildren(
      part("h2", "name"),
      part("div", "controls",
        part("div", "transport",
          button("«", "First state (Home)", () => this.show(0)),
          button("‹", "Previous step (←)", () => this.show(this.step - 1)),
          button("›", "Next step (→)", () => this.show(this.step + 1)),
          button("»", "Last step (End)", () => this.show(this.last)),
          part("input", "slider"), part("span", "count")),
        part("div", "tabs", ...Object.values(this.#tabs))),
      part("div", "caption", part("div", "headline"), part("div", "deeds"), part("div", "conclusion")),
      part("div", "panes", part("div", "main"), part("div", "side")));

    const { slider, caption, panes } = this.#parts;
    Object.assign(slider, { type: "range", min: 0, ariaLabel: "Step" });
    caption.ariaLive = "polite";
    slider.addEventListener("input", () => this.show(slider.valueAsNumber));
    root.addEventListener("keydown", (event) => this.press(event));
    this.load(reel, step);
    // These also cover a player that is hidden at first.
    new ResizeObserver(() => this.#fit()).observe(root);
    new ResizeObserver(() => this.#picture.fit()).observe(panes);
  }

  get last() {
    return this.#reel.frames.length - 1;
  }

  load(reel, step = reel.frames.length - 1) {
    const goesOn = reel.frames[step - 1]?.headline === this.#reel?.frames[this.step].headline && step === this.step + 1;
    const { name, slider, conclusion, main, side, panes } = this.#parts, { Diagram, State, Story } = this.#views;
    this.#reel = reel;
    name.textContent = name.title = reel.title;
    slider.max = this.last;
    conclusion.classList.toggle("violated", reel.violated);
    for (const view of Object.values(this.#views)) view.load(reel);
    panes.style.setProperty("--span", Diagram.span);
    // A plain system has no nodes, so its state is the picture.
    this.#tabs.Nodes.hidden = !reel.cluster;
    main.replaceChildren(reel.cluster ? this.#picture.element : State.element);
    side.replaceChildren(Diagram.element, Story.element, ...(reel.cluster ? [State.element] : []));
    this.#arrange();
    this.#go(step, goesOn);
  }

  show(step) {
    // To draw the same step again would cut short the messages' travel.
    if (this.#within(step) === this.step) this.#announce();
    else this.#go(step, step === this.step + 1);
  }

  // press acts on a key.
  press(event) {
    const by = direction(event), to = by ? this.step + by : unclaimed(event) ? { Home: 0, End: this.last }[event.key] : undefined;
    if (to === undefined) return;
    event.preventDefault();
    if (this.#within(to) !== this.step) this.show(to);
  }

  #within(step) {
    return Math.max(0, Math.min(this.last, step));
  }

  #go(step, follows) {
    this.step = this.#within(step);
    const { slider, count } = this.#parts;
    slider.value = this.step;
    count.textContent = slider.ariaValueText = `step ${this.step} of ${this.last}`;
    this.#draw(follows);
    this.#announce();
  }

  #announce() {
    this.#root.dispatchEvent(new CustomEvent("step", { bubbles: true, detail: this.step }));
  }

  #draw(follows) {
    const { cluster, frames } = this.#reel;
    this.#tell(this.step);
    if (cluster) this.#picture.show(cluster, frames[this.step].scene, follows);
    for (const view of Object.values(this.#views)) view.show(this.step);
  }

  // tell writes a step's caption. One that is too long for its share of the player gives up size before anything else.
  #tell(step) {
    const { caption, headline, deeds, conclusion } = this.#parts, reel = this.#reel, frame = reel.frames[step];
    headline.textContent = frame.headline;
    deeds.textContent = deeds.title = [frame.detail, frame.changes, step === this.last && reel.ending].filter(Boolean).join(" · ");
    conclusion.textContent = step >= reel.concludesAt ? reel.conclusion : "";
    caption.classList.toggle("faulty", !!frame.fault);
    caption.classList.toggle("looping", !!frame.looping);
    caption.classList.remove("long");
    caption.classList.toggle("long", caption.scrollHeight > 0.27 * this.#root.clientHeight);
  }

  #fit() {
    const before = this.#layout;
    this.#arrange();
    if (this.#layout === before) this.#tell(this.step);
    else this.#draw(false);
  }

  // arrange chooses the view, and keeps room for the longest captions, so that the picture stands still from step to step.
  #arrange() {
    const { panes, caption, side } = this.#parts, { cluster, frames } = this.#reel, root = this.#root;
    const main = cluster ? "Nodes" : "State", beside = getComputedStyle(panes).getPropertyValue("--beside").trim() === "1";
    // Unasked, the diagram stands beside the cluster only if it is slim, and the cluster does not need the room for its messages.
    const slim = (this.#views.Diagram.span + 2) * fontSize(side) <= 0.37 * panes.clientWidth;
    const second = !cluster ? "Story" : slim && frames.every(({ scene }) => !(scene.flights?.length > 12)) ? "Diagram" : main;
    const view = this.#chosen && !this.#tabs[this.#chosen].hidden ? this.#chosen : beside ? second : main;
    panes.classList.toggle("split", view !== main);
    for (const [name, tab] of Object.entries(this.#tabs)) tab.ariaPressed = name === view;
    for (const [name, { element }] of Object.entries(this.#views)) element.hidden = name !== view && name !== main;
    this.#layout = [view, root.clientWidth, root.clientHeight].join();

    const length = ({ headline, detail, changes = "" }) => 2 * headline.length + detail.length + changes.length;
    const longest = [...frames.keys()].sort((a, b) => length(frames[b]) - length(frames[a])).slice(0, 4);
    caption.style.minHeight = "";
    const heights = [...longest, this.last].map((step) => (this.#tell(step), caption.offsetHeight));
    caption.style.minHeight = `${Math.max(0, ...heights.filter((height) => height <= 0.2 * root.clientHeight))}px`;
  }
}

const player = (element, reel, step) => new Player(element, reel, step);
const players = [...document.querySelectorAll(".player > script")].map((data) => player(data.parentElement, JSON.parse(data.textContent)));
if (document.querySelector(".alone > .player")) document.addEventListener("keydown", (event) => players[0]?.press(event));
globalThis.recount = { player, players, make, button, direction };
