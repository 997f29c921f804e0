// The box in which a question is typed, with its button to send or to stop.
import { composing, fill, h } from "../shell/dom.js";
import { icon } from "../shell/icons.js";
import { t } from "../shell/words.js";
import { areaPicker } from "./areas.js";
import { completions } from "./completions.js";

let draft = "";

/** `current()` gives the conversation that is on the page. */
export function composer(current) {
  // On a phone, the keyboard would cover the page before it has been read.
  const autofocus = matchMedia("(pointer: fine)").matches;
  const box = h("textarea", { rows: 1, value: draft, autofocus, enterkeyhint: "send", autocomplete: "off", "aria-label": t("chat.question"), oninput: update, onkeydown });
  const button = h("button.button.primary.square", { type: "button", onclick: () => (current().busy ? current().stop() : send()) });
  const offered = completions(box, write);

  function update() {
    const { busy, turns } = current();
    draft = box.value;
    box.placeholder = t(turns.length ? "chat.placeholder_next" : "chat.placeholder");
    box.style.height = "auto";
    if (draft && box.scrollHeight) box.style.height = `${box.scrollHeight}px`;
    fill(button, icon(busy ? "stop" : "send")).disabled = !busy && !draft.trim();
    button.ariaLabel = button.title = t(busy ? "chat.stop" : "chat.send");
    button.classList.toggle("stop", busy);
  }

  /** Leaving the box ends a syllable that is being composed, which would otherwise be typed again afterwards. */
  function write(text, refocus = true) {
    box.blur();
    box.value = text;
    if (refocus) box.focus({ preventScroll: true });
    update();
  }

  function send() {
    const question = box.value.trim();
    if (!question) return;
    write("", autofocus);
    offered.close();
    current().ask(question);
  }

  function onkeydown(event) {
    if (composing(event)) return;
    const last = current().turns.at(-1);
    if (offered.onKey(event)) event.stopPropagation();
    else if (event.key === "Enter" && !event.shiftKey) send();
    else if (event.key === "ArrowUp" && !box.value && last) write(last.question);
    else return;
    event.preventDefault();
  }

  update();
  return { element: h(".composer", h(".box.card", offered.list, box, button), areaPicker()), update, focus: (always) => (always || autofocus) && box.focus({ preventScroll: true }) };
}
