
const part = (id) => document.getElementById(id);

// keepFocus moves the focus to the next thing to do, if what had it has gone.
function keepFocus(focused) {
  const usable = (element) => element.isConnected && !element.disabled && (element.checkVisibility?.() ?? true);
  if (usable(focused) || ![focused, document.body].includes(document.activeElement)) return;
  [...part("offers").querySelectorAll("#moves button, #states button"), part("ask"), part("undo")].find(usable).focus({ preventScroll: true });
}
