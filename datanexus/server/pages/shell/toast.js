import { h } from "./dom.js";

const SECONDS = 4;
const SECONDS_WITH_ACTION = 8;
const MOST = 3;

export const toasts = h(".toasts", { role: "status" });

/** `action` is `{label, run}`, such as an undo. */
export function toast(text, action) {
  const act = () => (shown.remove(), action.run());
  const shown = h(".toast", h("span.lines", text), action && h("button", { type: "button", onclick: act }, action.label));
  if (toasts.childElementCount >= MOST) toasts.firstChild.remove();
  toasts.append(shown);
  setTimeout(() => shown.remove(), (action ? SECONDS_WITH_ACTION : SECONDS) * 1000);
}
