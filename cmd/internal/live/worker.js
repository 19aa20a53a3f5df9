
// An exported page's worker. This follows Go's own script, which defines Go.
// The first message starts the checker, which then takes the messages itself (see cmd/webworker).
onmessage = async ({ data: { module, setup } }) => {
  try {
    const go = new Go();
    self.recountSetup = setup;
    await go.run(await WebAssembly.instantiate(module, go.importObject));
    postMessage({ ended: "it ran out of memory, or the protocol's code ended it" });
  } catch (error) {
    postMessage({ ended: error.message });
  }
};
