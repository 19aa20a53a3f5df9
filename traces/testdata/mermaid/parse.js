// Parses each file named on the command line with Mermaid's own parser, and
// prints as JSON, for each, the lines of its labels as a reader would see them.
import { readFileSync } from "node:fs";
import { JSDOM } from "jsdom";

// Mermaid's sanitiser looks for a window as it loads.
globalThis.window = new JSDOM("").window;
globalThis.document = window.document;
const { default: mermaid } = await import("mermaid");

// Until it draws, Mermaid keeps the entity "#59;" as "ﬂ°°59¶ß".
const shown = (line) => line.replace(/ﬂ°°(\d+)¶ß/g, (_, code) => String.fromCodePoint(code));

const labels = {};
for (const path of process.argv.slice(2)) {
  const source = readFileSync(path, "utf8");
  try {
    await mermaid.parse(source);
    const { db } = await mermaid.mermaidAPI.getDiagramFromText(source);
    labels[path] = db.getMessages().flatMap(({ message }) => (typeof message === "string" ? message.split("<br/>").map(shown) : []));
  } catch (error) {
    console.error(`${path}: ${error.message}`);
    process.exitCode = 1;
  }
}
console.log(JSON.stringify(labels));
