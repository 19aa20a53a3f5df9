
// A backend carries the page's calls to a session (see calls.go): that of recount serve,
// or in an exported page its own. A call fails with an AbortError once its signal says so.
const backend = (() => {
  const failure = (message, stale) => Object.assign(new Error(message), { stale });

  async function overHTTP(name, request, signal) {
    const response = await fetch(name, {
      method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(request), signal,
    }).catch((error) => { throw error.name === "AbortError" ? error : failure("recount serve does not answer. Has it ended?"); });
    if (response.ok) return response.json();
    throw failure(await response.text(), response.status === 409);
  }

  const exported = JSON.parse(document.getElementById("export")?.textContent ?? "null");
  if (!exported) return { call: overHTTP, shared: true };

  // compile trusts no header. A host may give the file any type, and may or may not have the browser unpack it.
  async function compile() {
    if (location.protocol === "file:") {
      throw failure("A browser will not load the checker from a file. Put this folder on any web host, " +
        "or run “python3 -m http.server --bind 127.0.0.1” in it and open http://127.0.0.1:8000/.");
    }
    try {
      const response = await fetch(exported.checker);
      if (!response.ok) throw new Error(`the host answered ${response.status}`);
      let bytes = await response.arrayBuffer();
      if (new Uint8Array(bytes)[0] === 0x1f) bytes = await new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
      return await WebAssembly.compile(bytes);
    } catch (error) {
      throw failure(`The checker, ${exported.checker.split("?")[0]}, cannot be loaded from beside this page: ${error.message}`);
    }
  }

  const compiled = compile();
  const script = URL.createObjectURL(new Blob([exported.worker], { type: "text/javascript" }));

  // A Checker is a session in a worker. Nothing can interrupt it but the end of that worker.
  class Checker {
    #worker = new Worker(script);
    #waiting = new Map();
    #calls = 0;
    #ended;
    #ready;

    constructor() {
      this.#worker.onerror = (event) => {
        event.preventDefault();
        this.end(failure(`The checker has stopped: ${event.message ?? "the browser would not start it"}.`));
      };
      this.#worker.onmessage = ({ data: { id, answer, error, stale, ended } }) => {
        if (ended) return this.end(failure(`The checker has stopped: ${ended}.`));
        const { resolve, reject } = this.#waiting.get(id);
        this.#waiting.delete(id);
        if (error === undefined) resolve(JSON.parse(answer));
        else reject(failure(error, stale));
      };
      this.#ready = compiled.then((module) => this.#send({ module, setup: exported.setup }));
    }

    #send(message) {
      if (this.#ended) throw this.#ended;
      const id = this.#calls++;
      this.#worker.postMessage({ id, ...message });
      return new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
    }

    // call ends the worker with an error that says overdue, unless it answers within so many milliseconds.
    async call(name, request, patience, overdue) {
      await this.#ready;
      const timer = setTimeout(() => this.end(failure(overdue)), Math.min(patience, 2 ** 31 - 1));
      return this.#send({ name, request: JSON.stringify(request) }).finally(() => clearTimeout(timer));
    }

    end(error) {
      this.#ended ??= error;
      this.#worker.terminate();
      for (const { reject } of this.#waiting.values()) reject(this.#ended);
      this.#waiting.clear();
    }
  }

  // A check has a worker of its own, so the run can still be changed, and its memory is given back afterwards.
  // It stops by itself at the timeout. The grace is for a protocol whose code never returns.
  async function check(request, signal) {
    const checker = new Checker(), grace = 10_000;
    signal.addEventListener("abort", () => checker.end(signal.reason));
    try {
      return await checker.call("outlook", request, exported.timeout + grace, "The check did not stop when its time ran out.");
    } catch (error) {
      signal.throwIfAborted();
      return { tone: "unsure", answer: "Not known: it may still fail.", detail: error.message, properties: [] };
    } finally {
      checker.end();
    }
  }

  const session = new Checker();
  async function inWorker(name, request, signal) {
    if (name === "outlook") return check(request, signal);
    return session.call(name, request, 30_000, "The checker does not answer: the protocol's code may never return. Reload the page to go on.")
      .finally(() => signal?.throwIfAborted());
  }
  return { call: inWorker, shared: false };
})();
