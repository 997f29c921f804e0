// Terms and values that complete what is being typed.
import { api } from "../shell/api.js";
import { fill, h, newId } from "../shell/dom.js";
import { t } from "../shell/words.js";

const PAUSE_MS = 120;
const MAX_CHARACTERS = 500;

/** Makes `box` a combobox. `onKey` says whether it took the key. */
export function completions(box, write) {
  const list = h("ul.completions.card", { id: newId(), role: "listbox", "aria-label": t("chat.completions"), hidden: true });
  let [found, active, timer, asking] = [[], -1];

  function show(texts, at = -1) {
    [found, active] = [texts, at];
    const onmousedown = (text) => (event) => (event.preventDefault(), accept(text));
    const option = (text, index) =>
      h("li", { id: `${list.id}-${index}`, role: "option", "aria-selected": index === at, onmousedown: onmousedown(text) }, stressed(text, box.value));
    fill(list, texts.map(option)).hidden = !texts.length;
    box.ariaExpanded = texts.length > 0;
    box.setAttribute("aria-activedescendant", at < 0 ? "" : `${list.id}-${at}`);
  }

  function close() {
    forget();
    show([]);
  }

  function forget() {
    clearTimeout(timer);
    asking?.abort();
  }

  function accept(text) {
    write(`${text} `);
    close();
  }

  async function look() {
    asking = new AbortController();
    // Completions are a convenience: without them one can still ask.
    const texts = await api.get("api/completions", { text: box.value }, { signal: asking.signal }).catch(() => null);
    if (texts) show(texts);
  }

  function onKey({ key, shiftKey }) {
    if (!found.length) return false;
    const step = { ArrowDown: 1, ArrowUp: -1 }[key];
    if (step) show(found, ((active + 1 + step + found.length + 1) % (found.length + 1)) - 1);
    else if ((key === "Tab" && !shiftKey) || (key === "Enter" && active >= 0)) accept(found[Math.max(active, 0)]);
    else if (key === "Escape") close();
    else return false;
    return true;
  }

  box.addEventListener("input", () => {
    forget();
    const inWord = /[^\s?.]$/.test(box.value) && box.selectionEnd === box.value.length;
    if (!inWord || box.value.length > MAX_CHARACTERS || box.value.includes("\n")) return close();
    if (active >= 0) show(found);
    timer = setTimeout(look, PAUSE_MS);
  });
  box.addEventListener("blur", close);
  for (const [name, value] of Object.entries({ role: "combobox", "aria-autocomplete": "list", "aria-controls": list.id, "aria-expanded": false })) {
    box.setAttribute(name, value);
  }
  return { list, onKey, close };
}

/** The words that are already typed stand back. */
function stressed(text, typed) {
  const [words, given] = [text.split(" "), typed.trim().split(/\s+/)];
  const same = Math.max(0, words.findIndex((word, at) => word !== given[at]));
  return [h("span", words.slice(0, same).join(" ")), " ", h("strong", words.slice(same).join(" "))];
}
