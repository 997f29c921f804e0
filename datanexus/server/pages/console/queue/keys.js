// One key a decision. Keys go by their place on the keyboard, so they also work while it types Korean.
import { h } from "../../shell/dom.js";
import { t } from "../../shell/words.js";

const MOVES = { J: 1, ArrowDown: 1, K: -1, ArrowUp: -1 };

/** A button that its key also presses. */
export function keyed(key, label, onclick, look = "button") {
  return h(
    "button",
    { type: "button", class: look, "aria-keyshortcuts": key, onclick },
    label,
    h("kbd", { "aria-hidden": true }, key),
  );
}

export function onKey(event, list, search) {
  const typing = event.target.matches("input:not([type=checkbox]), textarea, select");
  if (event.target === search && event.key === "Enter") search.blur();
  if (typing || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  const key = /^[a-z\d]$/i.test(event.key) ? event.key.toUpperCase() : event.code.replace(/^(Key|Digit|Numpad)/, "");
  const act = action(key, event, list, search);
  if (!act) return;
  event.preventDefault();
  // A key that is held down must not decide item after item.
  if (!event.repeat || key in MOVES) act();
}

function action(key, event, list, search) {
  if (key === "Slash") return () => search.focus();
  if (key === "U" && !list.filter.decided) return () => list.undo();
  if (!list.current) return null;
  if (key in MOVES) return () => list.move(MOVES[key]);
  if (key === "Escape") return () => list.select(list.items, false);
  if (key === "X" && event.shiftKey) return () => list.select(list.items, list.selected.size < list.items.length);
  if (key === "X") return () => (list.select([list.current], !list.selected.has(list.current.id)), list.move(1));
  const pressed = [...document.querySelectorAll(".pane [aria-keyshortcuts]")].find((each) => each.ariaKeyShortcuts === key);
  return pressed && (() => pressed.click());
}

export function keyHints() {
  const hint = (keys, text) =>
    h(
      "span",
      keys.map((key) => h("kbd", key)),
      text,
    );
  return h(
    "p.hints.faint",
    hint(["J", "K"], t("console.key_move")),
    hint(["X"], t("console.key_select")),
    hint(["Shift+X"], t("console.select_all")),
    hint(["U"], t("console.undo")),
    hint(["/"], t("console.search_items")),
  );
}
