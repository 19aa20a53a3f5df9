
// travel animates a step: what was received goes on to its node, what was lost fades, and then what was sent sets out.
//
// A traveller is a card or a dot on the picture: {element, messages, box, isDot}. Those from before the step are no longer
// on it, so any that must be seen to go is lent to the list "leaving". atNode moves a box onto a node.
function travel(before, after, received, leaving, atNode) {
  const duration = 380, carries = (traveller, message) => traveller.messages.some(({ id }) => id === message.id);
  const sharing = (travellers, { messages }) => travellers.filter((other) => messages.some((message) => carries(other, message)));

  for (const traveller of before) {
    const { element, box } = traveller, arrives = !!received && carries(traveller, received);
    if (!arrives && sharing(after, traveller).length > 0) continue;
    leaving.append(element);
    element.classList.toggle("lost", !arrives);
    for (const animation of element.getAnimations()) animation.cancel();
    const end = placed(arrives ? atNode(received.to, box) : box), frames = [placed(box), { ...end, opacity: 1, offset: 0.8 }, { ...end, opacity: 0 }];
    element.animate(frames, { duration: arrives ? duration : 2 * duration, easing: "ease-in", fill: "forwards" }).onfinish = () => element.remove();
  }

  for (const traveller of after) {
    const { element, messages, box, isDot } = traveller, earlier = sharing(before, traveller), was = earlier.find((other) => other.isDot === isDot);
    if (was) element.animate([placed({ ...box, x: was.box.x, y: was.box.y }), placed(box)], { duration, easing: "ease-in-out" });
    else if (earlier.length === 0) {
      const frames = [{ ...placed(atNode(messages[0].from, box)), opacity: 0 }, { opacity: 1, offset: 0.15 }, placed(box)];
      element.animate(frames, { duration, delay: received ? 0.8 * duration : 0, easing: "ease-out", fill: "backwards" });
    }
  }
}
