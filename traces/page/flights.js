
// The cards that say what the messages in flight carry. A card is {element, messages}, for messages of one sender and one text.

const hue = (message) => `hue${message.kind % 5}`;

// parts splits a text such as "Vote(Term=1, For=[P0 P1])" where a line may best break: after the name, and between fields.
function parts(text) {
  const found = [""];
  let depth = 0;
  for (const letter of text) {
    if (letter === "(" && depth === 0 && found.length === 1) found.push("");
    depth += "([{".includes(letter) - ")]}".includes(letter);
    found[found.length - 1] += letter;
    if (depth === 1 && found.at(-1).endsWith(", ")) found.push("");
  }
  return found;
}

// payload returns the elements of a message's text. If it passes on a message like it, the words that are new are marked.
function payload(text, passedOn) {
  const words = (part) => part.split(/([\p{L}\p{N}]+)/u), before = parts(passedOn ?? text);
  return parts(text).map((part, i) => {
    if (i === 0) return make("b", "", part);
    const old = words(before[i] ?? part);
    const isOld = (word) => old.includes(word) && old.splice(old.indexOf(word), 1);
    return make("span", "", ...words(part).map((word, at) => (at % 2 && !isOld(word) ? make("mark", "", word) : word)));
  });
}

function card(messages, nodes, passedOn) {
  const [first] = messages, times = (list) => (list.length > 1 ? `×${list.length}` : "");
  const receivers = groups(messages, (m) => m.to).sort(([a], [b]) => a.to - b.to).map((list) => nodes[list[0].to].name + times(list));
  const route = make("span", "route", `${nodes[first.from].name} → ${receivers.join(" ")}`);
  return { messages, element: make("li", hue(first), route, " ", ...payload(first.text, passedOn)) };
}

// byChannel returns each channel's messages, oldest first, in runs that read alike.
function byChannel(messages) {
  return groups(messages, (m) => `${m.from} ${m.to}`).map((queue) => {
    let run = 0;
    return groups(queue.map((m, i) => ({ m, run: (run += m.text !== queue[i - 1]?.text) })), (entry) => entry.run).map((list) => list.map(({ m }) => m));
  });
}

// bySender returns the messages in lists that one node sent with one text, as a broadcast does.
const bySender = (messages) => groups(messages.toSorted((a, b) => a.from - b.from), (m) => `${m.from} ${m.text}`);

// hug narrows a card whose text has wrapped to its longest line, which no style sheet can do, and returns its size.
function hug(element) {
  element.style.width = "";
  const edges = [...element.children].map((child) => child.getBoundingClientRect());
  element.style.width = `${Math.ceil(Math.max(...edges.map((r) => r.right)) - Math.min(...edges.map((r) => r.left))) + 1}px`;
  return sizeOf(element);
}
