// This function measures a page as it is drawn, and returns a Sight; see readable.go.
(player, leastText) => {
  for (const animation of player.getAnimations({ subtree: true })) animation.finish();
  const faults = new Set(), all = (selector) => [...player.querySelectorAll(selector)];
  const shown = (element) => element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  const quote = (element) => JSON.stringify(element.textContent.slice(0, 60));

  function* texts(root) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) if (walker.currentNode.data.trim() && shown(walker.currentNode.parentElement)) yield walker.currentNode;
  }

  function lines(text) {
    const range = new Range();
    range.selectNodeContents(text);
    return [...range.getClientRects()];
  }

  // A drawing's text is as large as its font, times all that scales it.
  for (const { parentElement: element } of texts(player.closest("dialog") ?? document.body)) {
    const matrix = element.getScreenCTM?.(), size = parseFloat(getComputedStyle(element).fontSize) * (matrix ? Math.hypot(matrix.a, matrix.b) : 1);
    if (size < leastText) faults.add(`${quote(element)} is ${size.toFixed(2)} px`);
  }

  // Whatever clips or covers a box also keeps the pointer from it, so ask what is at its edges and its middle.
  function whole(element) {
    if (!shown(element)) return faults.add(`${quote(element)} is hidden`);
    for (const { left, right, top, bottom, height } of [...texts(element)].flatMap(lines)) {
      const x = (left + right) / 2, y = (top + bottom) / 2, slack = height / 8; // a line's box is taller than its letters
      for (const point of right - left < 2 ? [] : [[left + 1, y], [right - 1, y], [x, top + slack], [x, bottom - slack], [x, y]]) {
        const found = document.elementFromPoint(...point);
        if (!element.contains(found)) faults.add(`${quote(element)} is ${found ? `cut off or covered by <${found.localName} class="${found.getAttribute("class")}">` : "out of the window"}`);
      }
    }
  }

  const [conclusion] = all(".conclusion"), cards = all(".flights li"), boxes = [...cards, ...all(".cluster .node")];
  for (const element of [...(conclusion.textContent ? [conclusion] : []), ...boxes]) whole(element);
  const edges = boxes.map((element) => element.getBoundingClientRect());
  edges.forEach((a, i) => edges.slice(0, i).forEach((b, j) => {
    if (a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 1 && b.top < a.bottom - 1) faults.add(`${quote(boxes[i])} meets ${quote(boxes[j])}`);
  }));
  if (document.documentElement.scrollWidth > innerWidth) faults.add("the page is wider than the window");

  // A card reads "P0 → P1 P2×2 Election" for three messages.
  const flights = cards.flatMap((card) => {
    const route = card.querySelector(".route")?.textContent ?? "", [from, , ...receivers] = route.split(" ");
    return receivers.map((to) => to.split("×")).flatMap(([to, times = 1]) => Array(+times).fill(`${from} → ${to}${card.textContent.slice(route.length)}`));
  });
  const count = +(all(".flights")[0]?.dataset.count ?? 0);
  if (flights.length !== count) faults.add(`${flights.length} of the ${count} messages in flight are shown`);
  return { conclusion: conclusion.textContent, flights, faults: [...faults] };
}
