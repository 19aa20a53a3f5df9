
// The live page. The session holds the run and words everything (see view.go).
(() => {
  const { make, button } = recount, { call } = backend;
  let player, revision, unchosen;
  let here, route; // the revision and step that the choices are for, and the route to them
  let changes = Promise.resolve(), pending = 0; // those under way
  let looking = new AbortController(); // ends the call about a step, when another is shown
  let listing = new AbortController(); // ends the call for first states, when others are asked for
  let asking = null, scored;
  const remember = () => keep.remember(revision, challenge.wanted);
  const challenge = challengeBox({ choose, picked: remember, report });

  async function report(error) {
    if (error.name === "AbortError") return;
    if (error.stale) await call("run", {}).then(show, report);
    part("error").textContent = error.message.trim();
    part("error").hidden = false;
    part("loading")?.replaceChildren();
  }

  // reportIfCurrent is for a call about a step. It may have failed only because this window's own change overtook it, which ends the signal.
  async function reportIfCurrent(error, signal) {
    await changes;
    if (!signal.aborted) report(error);
  }

  function show(run) {
    revision = run.revision;
    unchosen = run.unchosen;
    document.title = run.reel.title;
    part("save").disabled = unchosen;
    part("share").disabled = false;
    part("undo").ariaDisabled = !run.canUndo; // a disabled button would lose the focus
    part("error").hidden = part("sharing").hidden = true;
    scored = challenge.score(revision);
    if (player) player.load(run.reel);
    else {
      player = recount.player(part("player"), run.reel);
      part("player").addEventListener("step", look);
      look();
    }
  }

  // change takes its turn after those under way, so that no quick second undo is lost.
  function change(name, request) {
    pending++;
    return changes = changes
      .then(() => call(name, { revision, ...request }))
      .then((run) => { show(run); remember(); }, report)
      .finally(() => pending--);
  }

  // choose is change for what was offered, which is out of date once another change has begun.
  let chosenByClick = false;
  function choose(name, request) {
    chosenByClick = true;
    if (pending === 0) change(name, request);
  }

  async function look() {
    if (here?.revision === revision && here.step === player.step) return;
    looking.abort();
    asking?.abort();
    looking = new AbortController();
    const at = here = { revision, step: player.step }, moves = part("moves"), focused = document.activeElement;
    const { signal } = looking;
    moves.inert = moves.ariaBusy = true; // they are still those of another step
    route = null;
    showOutlook();
    try {
      await scored; // it changes what lies above the choices
      const view = await call("look", at, signal);
      const earlier = at.step < player.last;
      route = view.route;
      part("next").textContent = earlier ? `Go on from step ${at.step}` : "What happens next?";
      part("note").textContent = `${view.note} ${earlier ? "A choice here replaces the later steps." : ""}`.trim();
      part("properties").replaceChildren(...view.properties.map(finding));
      part("ask").disabled = !!view.noOutlook;
      part("unasked").textContent = view.noOutlook ?? "";
      moves.replaceChildren(...choices(view, (name, request) => choose(name, { ...at, ...request })));
      moves.inert = moves.ariaBusy = false;
      part("firsts").hidden = !view.offersFirsts;
      part("firsts").open = unchosen;
      if (view.offersFirsts && !part("pages").hasChildNodes()) listFirsts(0);
      keepFocus(focused);
    } catch (error) {
      if (here === at) {
        here = null; // so that the next key tries again
        moves.ariaBusy = false;
      }
      reportIfCurrent(error, signal);
    }
  }

  async function listFirsts(skip) {
    listing.abort();
    listing = new AbortController();
    try {
      const { note, states, previous, next } = await call("firsts", { filter: part("filter").value, skip }, listing.signal);
      const turn = (text, label, to) => Object.assign(button(text, label, () => listFirsts(to)), { disabled: to === null });
      part("pages").replaceChildren(turn("‹", "Previous first states", previous), make("small", "", note), turn("›", "Next first states", next));
      part("states").replaceChildren(...states.map(({ index, text }) => button(text || `First state ${index + 1}`, "", () => choose("choose", { first: index }))));
    } catch (error) {
      report(error);
    }
  }

  function finding({ name, doc, tone, words, detail, load }) {
    const item = make("li", "", make("b", tone, words), name, make("small", "", detail));
    item.title = [doc, detail].filter(Boolean).join("\n");
    if (load) item.append(button("Load this run", "", () => choose("load", { route: load })));
    return item;
  }

  function showOutlook(outlook) {
    if (!outlook) return part("outlook").replaceChildren();
    const { tone, answer, detail = "", properties } = outlook, focused = document.activeElement;
    part("outlook").replaceChildren(make("p", tone, answer), make("small", "", detail), make("ul", "findings", ...properties.map(finding)));
    part("outlook").firstChild.scrollIntoView({ block: "nearest" });
    keepFocus(focused);
  }

  async function ask() {
    if (asking) return asking.abort();
    asking = new AbortController();
    const question = part("ask").textContent;
    part("ask").textContent = "Checking… (click to stop)";
    showOutlook();
    const { signal } = asking;
    try {
      const about = route ?? (await call("look", { revision, step: player.step }, signal)).route;
      const glance = await call("outlook", { route: about, glance: true }, signal);
      if (!glance.more || glance.tone === "bad") showOutlook(glance);
      if (glance.more) showOutlook(await call("outlook", { route: about }, signal));
    } catch (error) {
      reportIfCurrent(error, signal);
    }
    asking = null;
    part("ask").textContent = question;
  }

  function openLink() {
    const fragment = new URLSearchParams(location.hash.slice(1)), link = fragment.get("run");
    if (fragment.has("challenge")) challenge.wanted = fragment.get("challenge");
    if (link) change("open", { link: link.slice(0, 1 << 16) }); // that is still far too long
  }

  part("properties").addEventListener("click", ({ target }) => target.closest("li")?.classList.toggle("whole"));
  part("ask").addEventListener("click", ask);
  part("undo").addEventListener("click", () => part("undo").ariaDisabled === "true" || change("undo"));
  part("save").addEventListener("click", () => changes.then(() => keep.save(revision)).catch(report));
  part("share").addEventListener("click", () => changes.then(() => keep.share(revision, challenge.wanted)).catch(report));
  let typing;
  part("filter").addEventListener("input", () => {
    clearTimeout(typing);
    typing = setTimeout(() => listFirsts(0), 200); // each call goes through every first state
  });
  // The second click of a double click on a choice would land on whatever has moved under the pointer.
  document.addEventListener("click", (event) => {
    if (event.detail < 2) chosenByClick = false;
    else if (chosenByClick) {
      event.preventDefault();
      event.stopPropagation();
    }
  }, { capture: true });
  document.addEventListener("keydown", (event) => {
    if (event.target.matches("aside :is(select, input:not([type=checkbox]))")) return;
    if (event.key.toLowerCase() === "u" && !event.ctrlKey && !event.metaKey && !event.altKey) part("undo").click();
    else if (!event.target.closest("aside") || ![" ", "ArrowUp", "ArrowDown"].includes(event.key)) player?.press(event); // there they press and scroll
  });
  call("run", {}).then((run) => {
    show(run);
    addEventListener("hashchange", openLink);
    openLink();
  }, report);
})();
