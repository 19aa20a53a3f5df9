
// One stage, which fills the window, plays whichever run is chosen. A presenter's clicker goes through the whole page.
(() => {
  const [stage, notes, screen, data] = ["stage", "notes", "screen", "reels"].map((id) => document.getElementById(id));
  const reels = JSON.parse(data.textContent);
  let player;

  const inline = new Map([...document.querySelectorAll("[data-inline]")].map((element) => [element, recount.player(element, reels[element.dataset.inline], 0)]));

  // The stops are the runs, in the page's order: the players on it, and the buttons that open the stage.
  const stops = () => [...document.querySelectorAll("[data-inline], [data-reel]")].filter((stop) => stop.checkVisibility());
  let current; // the stop that the presenter has come to
  let played = false; // whether its run has been on the stage since

  function open(button) {
    [current, played] = [button, false];
    notes.replaceChildren(button.nextElementSibling.content.cloneNode(true));
    stage.showModal();
    if (player) player.load(reels[button.dataset.reel], 0);
    else player = recount.player(screen, reels[button.dataset.reel], 0);
    screen.focus();
    // The run is an entry in the history, so that the browser's Back closes it and does not leave the lesson.
    if (!history.state?.staged) history.pushState({ staged: true }, "");
  }

  function close() {
    stage.close();
    current.focus({ preventScroll: true });
    played = true;
    if (history.state?.staged) leave();
  }

  // leave takes the run out of the history. That takes a moment, in which the next may be opened.
  let leaving = false;
  function leave() {
    if (leaving) return;
    leaving = true;
    history.back();
  }

  addEventListener("popstate", () => {
    if (stage.open && leaving) history.pushState({ staged: true }, "");
    else if (stage.open) close();
    leaving = false;
  });

  // The view is the part of the window below the bar of links, with some slack for rounding.
  const slack = 2;
  const view = () => ({ top: document.querySelector("nav").offsetHeight - slack, bottom: innerHeight + slack });

  // place returns -1 if an element begins above the view, 1 if it ends below, and 0 if as much of it shows as can.
  function place(element) {
    const box = element.getBoundingClientRect(), { top, bottom } = view();
    return (box.bottom > bottom && box.top > top + 2 * slack) - (box.top < top && box.bottom < bottom - 2 * slack);
  }

  function glimpsed(element) {
    const box = element.getBoundingClientRect(), { top, bottom } = view();
    return box.top < bottom && box.bottom > top;
  }

  // turn scrolls to the start of a section if one is within a window's height, and otherwise by most of that.
  // It never takes the next stop past the view.
  function turn(by, stop) {
    const { top, bottom } = view(), box = stop?.getBoundingClientRect();
    const starts = [...document.querySelectorAll("main > section")].map((section) => section.getBoundingClientRect().top - top - slack);
    const passes = box && (by > 0 ? box.top - top - slack : bottom - slack - box.bottom); // beyond this, the stop would be out of view again
    const start = Math.min(...starts.map((way) => by * way).filter((way) => way > slack));
    scrollBy(0, by * Math.min(start <= bottom - top ? start : 0.85 * (bottom - top), passes > slack ? passes : Infinity));
  }

  // canRise reports whether a section is new, and can come higher before its first run is chosen.
  const canRise = (section) =>
    !section.contains(current ?? null) && section.getBoundingClientRect().top > view().top + 2 * slack && scrollY + view().bottom < document.documentElement.scrollHeight;

  // advance takes the page one click on or back. Going on, a click chooses a button and the next plays it.
  function advance(by) {
    const run = inline.get(current);
    // A player that was clicked as it came into view comes the rest of the way.
    if (run && place(current) === by && glimpsed(current)) current.scrollIntoView({ block: "nearest" });
    const here = current && place(current) === 0;
    if (here && run && run.step !== (by > 0 ? run.last : 0)) return run.show(run.step + by);
    if (here && !run && by > 0 && !played) return open(current);
    if (here && !run && by < 0 && played) return choose(current);

    const ahead = by > 0 ? stops() : stops().reverse();
    const next = ahead.slice(here ? ahead.indexOf(current) + 1 : 0).find((stop) => place(stop) !== -by);
    if (!next || place(next) !== 0 || (by > 0 && canRise(next.closest("section")))) return turn(by, next);
    choose(next);
    if (inline.has(next)) advance(by);
  }

  function choose(stop) {
    stop.focus({ preventScroll: true, focusVisible: true });
    stop.scrollIntoView({ block: "nearest", inline: "nearest" }); // its table may be wider than the window
    current = stop;
    played = false;
  }

  document.addEventListener("focusin", ({ target }) => {
    const stop = target.closest("[data-inline], [data-reel]");
    if (stop && stop !== current) [current, played] = [stop, false];
  });

  document.addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (button?.dataset.reel) open(button);
    else if (button?.dataset.step) player.show(Number(button.dataset.step));
    else if (button?.id === "close") close();
  });
  stage.addEventListener("cancel", close);

  // This comes before the players' own keys, which would stop at the ends of a run.
  document.addEventListener("keydown", (event) => {
    const by = recount.direction(event, "[data-reel]");
    if (!by) return stage.open && player.press(event);
    event.preventDefault();
    if (!stage.open) advance(by);
    else if (player.step === (by > 0 ? player.last : 0)) close();
    else player.show(player.step + by);
  }, { capture: true });
})();
