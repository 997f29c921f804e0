import { h } from "./dom.js";
import { icon } from "./icons.js";

/** A button that shows only its icon. */
export function iconButton(name, label, onclick, attributes = {}) {
  return h("button.button.quiet.square", { type: "button", "aria-label": label, title: label, onclick, ...attributes }, icon(name));
}

export function field(label, control) {
  return h("label.field", h("span", label), control);
}

/** `tone` is "plain", "good", "info", "caution" or "danger". */
export function notice(tone, ...children) {
  const name = { good: "check", caution: "alert", danger: "alert" }[tone] ?? "info";
  return h(`.notice.${tone}`, { role: tone === "danger" ? "alert" : null }, icon(name), h(".lines", children));
}

export function failure(error) {
  return notice("danger", [error.message, ...(error.problems ?? [])].join("\n"));
}
