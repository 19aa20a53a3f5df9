
// challengeBox poses the challenges (see challenge.go). It calls choose to change the run, and picked when the user takes another challenge.
function challengeBox({ choose, picked, report }) {
  let scoring = new AbortController(); // ends the calls about a run, when it changes
  let challenges = [], note = "", wanted;

  // score asks how the run fares in the challenges, and again for as long as more may be found.
  async function score(revision) {
    scoring.abort();
    const { signal } = scoring = new AbortController();
    try {
      const board = await backend.call("challenges", { revision }, signal);
      if (board.challenges.map((c) => c.property).join() !== challenges.map((c) => c.property).join()) {
        part("goal").replaceChildren(...board.challenges.map((c) => new Option(c.goal, c.property)));
      }
      ({ challenges, note } = board);
      pose();
      if (!board.searching) return;
      part("challenge").classList.add("reserved");
      setTimeout(() => signal.aborted || score(revision), 250);
    } catch (error) {
      if (!error.stale) report(error); // that is told when the user next acts
    }
  }

  const posed = () => challenges.find((c) => c.property === wanted) ?? challenges[0];

  function pose() {
    const challenge = posed(), focused = document.activeElement, words = challenge?.words ?? note;
    part("challenge").hidden = false;
    part("goal").hidden = !challenge;
    part("goal").value = challenge?.property;
    if (challenge?.done && part("afterwards").hidden) part("panels").scrollTop = part("standing").scrollTop = 0;
    part("challenge").classList.toggle("done", !!challenge?.done);
    if (part("score").textContent !== words) part("score").textContent = words; // or a screen reader would say it again
    part("afterwards").hidden = !challenge?.done;
    part("best").textContent = `Show ${challenge?.bestName}`;
    keepFocus(focused);
  }

  part("again").addEventListener("click", () => choose("restart"));
  part("best").addEventListener("click", () => choose("load", { route: posed().best }));
  part("goal").addEventListener("change", () => {
    wanted = part("goal").value;
    pose();
    picked();
  });

  return {
    score,
    // wanted is the property of the challenge that was asked for, if one was. It is posed once it has been found.
    get wanted() { return wanted; },
    set wanted(property) {
      wanted = property;
      pose();
    },
  };
}
