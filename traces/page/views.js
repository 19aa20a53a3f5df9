
// The views that go with the picture. Each has an element, takes a reel with load, and shows a step with show.

// reveal scrolls a view, and never the page, to a part of it. Most of the view goes to what comes before that.
function reveal(scroller, part, covered = 0) {
  const row = part.getBoundingClientRect(), view = scroller.getBoundingClientRect();
  scroller.scrollTop += Math.min(row.top - view.top - covered, row.bottom - view.top - view.height * 0.8);
}

// The space-time diagram. A click on a row goes to its step.
class DiagramView {
  // The size of its smallest text, before scaling; see picture.css.
  static #smallest = 11;

  #heads = make("div", "heads");
  #diagram = make("div", "diagram");
  #legend = make("div");
  #scroller = make("div", "scroller", this.#heads, this.#diagram);
  element = make("div", "history", this.#scroller, make("details", "legend", make("summary", "", "Key"), this.#legend));
  #frames;

  constructor(go) {
    this.#diagram.addEventListener("click", (event) => {
      const { y } = new DOMPoint(0, event.clientY).matrixTransform(this.#diagram.firstElementChild.getScreenCTM().inverse());
      const step = this.#frames.findIndex((frame) => y < frame.bottom);
      go(step < 0 ? Infinity : step);
    });
  }

  // span is the width that it needs, as a multiple of the least size of text.
  get span() {
    return this.#diagram.firstElementChild.viewBox.baseVal.width / DiagramView.#smallest;
  }

  load({ heads, diagram, legend, frames }) {
    this.#frames = frames;
    this.#heads.innerHTML = heads;
    this.#diagram.innerHTML = diagram;
    this.#legend.innerHTML = legend;
    this.#legend.parentElement.hidden = !this.#legend.querySelector("text");
  }

  show(step) {
    const { top, bottom } = this.#frames[step], atEnd = step === this.#frames.length - 1;
    const curtain = this.#diagram.querySelector(".curtain"), cursor = this.#diagram.querySelector(".cursor");
    curtain.setAttribute("y", bottom);
    curtain.setAttribute("visibility", atEnd ? "hidden" : "visible");
    cursor.setAttribute("y", top);
    cursor.setAttribute("height", bottom - top);
    cursor.setAttribute("visibility", step === 0 ? "hidden" : "visible");
    if (step === 0 || atEnd) this.#scroller.scrollTop = step && this.#scroller.scrollHeight;
    else reveal(this.#scroller, cursor, this.#heads.offsetHeight);
  }
}

// The run in words. A click on a step goes to it.
class StoryView {
  element = make("ol", "story");

  constructor(go) {
    this.element.addEventListener("click", ({ target }) => {
      const step = [...this.element.children].indexOf(target.closest("li"));
      if (step >= 0) go(step);
    });
  }

  load({ frames }) {
    this.element.replaceChildren();
    frames.forEach(({ headline, detail, changes = "", fault, looping }, step) => {
      const item = this.element.appendChild(make("li", "", make("span", "", step || ""), make("div", "", make("b", "", headline), make("div", "", detail), make("div", "changes", changes))));
      item.classList.toggle("faulty", !!fault);
      item.classList.toggle("looping", !!looping);
    });
  }

  show(step) {
    this.element.querySelector("[aria-current]")?.removeAttribute("aria-current");
    this.element.children[step].ariaCurrent = "step";
    reveal(this.element, this.element.children[step]);
  }
}

// The fields of the state. No column is ever cut off: nodes that do not fit side by side go on in another table below.
class StateView {
  element = make("div", "tables");
  #reel;
  #cells;
  #width; // that for which the tables were made

  load(reel) {
    this.#reel = reel;
    this.#width = null;
  }

  show(step) {
    if (this.#width !== this.element.offsetWidth) this.#arrange();
    const { frames, values } = this.#reel, now = frames[step].values, before = frames[step - 1]?.values ?? now;
    for (const { cell, field } of this.#cells) {
      cell.textContent = values[now[field]] ?? "";
      cell.classList.toggle("changed", now[field] !== before[field]);
    }
    const changed = this.element.querySelector(".changed");
    if (changed) reveal(this.element, changed);
  }

  // arrange makes as few tables as will hold the longest value of each field, so that they keep their shape through the run.
  #arrange() {
    this.#width = this.element.offsetWidth;
    const { tables, frames, values } = this.#reel, nodes = tables?.[0]?.columns?.length ?? 1;
    const longest = frames[0].values.map((_, field) => frames.reduce((most, frame) => (values[frame.values[field]].length > most.length ? values[frame.values[field]] : most), ""));
    for (let bands = 1; bands <= nodes; bands++) {
      this.#cells = [];
      this.element.replaceChildren(...(tables ?? []).flatMap((table) => this.#tables(table, Math.ceil(nodes / bands))));
      for (const { cell, field } of this.#cells) cell.textContent = longest[field] ?? "";
      this.element.classList.remove("squeezed");
      if (this.element.scrollWidth <= this.element.clientWidth) return;
    }
    this.element.classList.add("squeezed");
  }

  #tables({ columns, rows }, most) {
    return Array.from({ length: Math.ceil((columns?.length ?? 1) / most) }, (_, band) => {
      const table = make("table"), part = (list) => list.slice(band * most, (band + 1) * most);
      if (columns) table.append(make("thead", "", make("tr", "", make("td"), ...part(columns).map((name) => make("th", "", name)))));
      const body = table.createTBody();
      for (const { name, fields } of rows) {
        const row = body.appendChild(make("tr", "", make("th", "", name)));
        for (const field of part(fields)) this.#cells.push({ cell: row.insertCell(), field });
      }
      return table;
    });
  }
}
