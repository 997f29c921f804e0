/** Calls `draw` once the element has a width, and whenever that changes. */
export function onWidth(element, draw) {
  let drawn = 0;
  new ResizeObserver(() => {
    if (!element.clientWidth || element.clientWidth === drawn) return;
    drawn = element.clientWidth;
    requestAnimationFrame(() => draw(drawn));
  }).observe(element);
}
