
// choices makes the elements that offer a view's waits and moves (see choices.go). A click on one calls act(name, request).
const choices = (() => {
  const { make, button } = recount;
  const opened = new Map(); // the groups that the user has opened or closed

  function offer(headline, detail, action) {
    const element = button(headline, "", action);
    element.append(make("small", "", detail));
    return element;
  }

  function clock({ now, waits }, act) {
    const time = Object.assign(make("p", "", now), { id: "now" });
    if (waits.length === 0) return [time];
    const buttons = waits.map(({ until, headline, detail }) => offer(headline, detail, () => act("wait", { until })));
    return [time, Object.assign(make("details", "", make("summary", "", `Waits (${waits.length})`), ...buttons), { open: true })];
  }

  function group({ name, fault, choices, nodes }, act) {
    const summary = make("summary", "", `${name} (${choices.length})`);
    const details = make("details", fault ? "faults" : "", summary, ...(nodes ? sides(nodes, choices, act) : choices.flatMap((c) => choice(c, act))));
    details.open = opened.get(name) ?? (!fault || !!nodes || choices.length <= 4);
    summary.addEventListener("click", () => opened.set(name, !details.open));
    return details;
  }

  function choice({ move, headline, detail, blocked, variants }, act) {
    const take = Object.assign(offer(headline, detail, () => act("take", { move })), { disabled: !!blocked });
    if (!variants) return [take];
    const summary = make("summary", "", `with a fault partway (${variants.length})`);
    return [take, make("details", "variants faults", summary, ...variants.flatMap((c) => choice(c, act)))];
  }

  // sides has a box for each node, and the one partition that cuts off those that are ticked.
  function sides(nodes, choices, act) {
    const boxes = nodes.map(() => Object.assign(make("input"), { type: "checkbox" }));
    const row = make("div", "sides", ...nodes.map((node, i) => make("label", "", boxes[i], node))), picked = make("div");
    const pick = () => {
      const is = (side, ticked) => nodes.every((node, i) => side.includes(node) === (boxes[i].checked === ticked));
      const found = choices.find(({ side }) => is(side, true) || is(side, false));
      const hint = boxes.some((box) => box.checked) ? "No partition splits them that way." : "Tick the nodes to cut off.";
      picked.replaceChildren(...(found ? choice(found, act) : [make("small", "", hint)]));
    };
    row.addEventListener("change", () => {
      pick();
      picked.scrollIntoView({ block: "nearest" });
    });
    pick();
    return [row, picked];
  }

  return (view, act) => [...(view.clock ? clock(view.clock, act) : []), ...view.groups.map((g) => group(g, act))];
})();
