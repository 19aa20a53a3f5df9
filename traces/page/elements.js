
// Making, measuring and placing elements, and reading keys.

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

function button(text, label, action) {
  const element = make("button", "", text);
  element.type = "button";
  if (label) element.title = element.ariaLabel = label;
  element.addEventListener("click", action);
  return element;
}

function shape(tag, className, attributes = {}) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries({ class: className, ...attributes })) element.setAttribute(name, value);
  return element;
}

const fontSize = (element) => parseFloat(getComputedStyle(element).fontSize);
const overflows = (element) => element.scrollHeight > element.clientHeight || element.scrollWidth > element.clientWidth;

// groups returns the lists of items that share a key, in the order of their first items.
function groups(items, key) {
  const lists = new Map();
  for (const item of items) lists.get(key(item))?.push(item) ?? lists.set(key(item), [item]);
  return [...lists.values()];
}

// unclaimed reports whether a key is free for a player: nothing has acted on it, and it is no shortcut and no typing.
const unclaimed = (event) =>
  !event.defaultPrevented && !event.altKey && !event.ctrlKey && !event.metaKey && !event.target.closest?.("input:not([type=range]), textarea, select");

// direction returns 1 for a key that means "on", -1 for "back", and otherwise 0. Between them, these are the
// keys that presenters' clickers send. Space is left to a focused control, unless that matches the selector "mine".
function direction(event, mine = ":not(*)") {
  if (!unclaimed(event)) return 0;
  if (event.key !== " ") return { ArrowLeft: -1, ArrowUp: -1, PageUp: -1, ArrowRight: 1, ArrowDown: 1, PageDown: 1 }[event.key] ?? 0;
  if (event.target.matches?.(`:is(button, summary):not(${mine})`)) return 0;
  return event.shiftKey ? -1 : 1;
}

// These take and give boxes; see geometry.js.
const sizeOf = (element) => ({ w: element.offsetWidth + 1, h: element.offsetHeight + 1 });
const placed = (box) => ({ translate: `${Math.round(box.x - box.w / 2)}px ${Math.round(box.y - box.h / 2)}px` });
const put = (element, box) => Object.assign(element.style, placed(box));
