
// keep has the ways to keep a run: in the page's address, as a link (see link.go), and as a file.
const keep = (() => {
  const { make } = recount, { call } = backend;

  function address(run, challenge) {
    const url = new URL(location.href);
    url.hash = new URLSearchParams({ ...(run && { run }), ...(challenge && { challenge }) });
    return url.href;
  }

  // remember keeps an exported page's run in its address, so that a reload loses nothing. A server keeps its own.
  async function remember(revision, challenge) {
    const run = backend.shared ? "" : await call("link", { revision }).catch((error) => (error.stale ? null : ""));
    try {
      if (run !== null) history.replaceState(null, "", address(run, challenge));
    } catch {
      // A browser may refuse so many changes of address. The next will make up for it.
    }
  }

  async function share(revision, challenge) {
    const link = part("link");
    link.value = address(await call("link", { revision }), challenge);
    part("sharing").hidden = false;
    link.select();
    const copied = await navigator.clipboard?.writeText(link.value).then(() => true, () => false);
    part("copied").textContent = `${copied ? "Copied. This" : "Copy this. The"} link opens the run${backend.shared ? ", on this machine only" : ""}.`;
  }

  async function save(revision) {
    const file = new Blob([await call("save", { revision })], { type: "application/json" });
    const link = Object.assign(make("a"), { href: URL.createObjectURL(file), download: "trace.json" });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  }

  return { remember, share, save };
})();
