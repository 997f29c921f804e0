// Choosing terms by typing.
import { api } from "../shell/api.js";
import { failure, iconButton } from "../shell/controls.js";
import { openDialog } from "../shell/dialog.js";
import { composing, fill, h, newId } from "../shell/dom.js";
import { t } from "../shell/words.js";
import { debounced } from "./parts.js";

const SHOWN = 8;

const searchTerms = (q) => (q ? api.get("api/glossary/search", { q, limit: SHOWN }) : []);

export async function searchPredicates(q) {
  const all = await api.get("api/glossary/predicates");
  return all.filter((entry) => `${entry.label} ${entry.id}`.toLowerCase().includes(q.toLowerCase()));
}

export function kindBadge(kind) {
  return kind && h("span.badge", t(`console.bound_${kind}`));
}

/** A search box whose matches are walked with the arrow keys. `onPick` gets an entry of the glossary. */
export function picker(label, onPick, { search = searchTerms, ...attributes } = {}) {
  const list = h("ul.matches", { id: newId(), role: "listbox", "aria-label": label });
  let [entries, at, searched] = [[], 0, ""];

  function draw() {
    const option = (entry, index) =>
      h(
        "li",
        { id: `${list.id}-${index}`, role: "option", "aria-selected": index === at, onclick: () => pick(entry) },
        h(".row", h("strong", entry.label), kindBadge(entry.kind)),
        h("p.faint", entry.definition ?? entry.id),
      );
    fill(
      list,
      entries.map(option),
      searched && !entries.length && h("li.faint", { role: "presentation" }, t("console.no_terms")),
    );
    input.ariaExpanded = entries.length > 0;
    input.setAttribute("aria-activedescendant", list.children[at]?.id ?? "");
    list.children[at]?.scrollIntoView({ block: "nearest" });
  }

  async function look() {
    const text = input.value.trim();
    const found = await search(text);
    if (text !== input.value.trim()) return;
    [entries, at, searched] = [found, 0, text];
    draw();
  }

  function pick(entry) {
    [input.value, entries, searched] = ["", [], ""];
    draw();
    onPick(entry);
  }

  async function onkeydown(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (composing(event) || !(step || event.key === "Enter")) return;
    event.preventDefault();
    if (step) return entries.length && ((at = (at + step + entries.length) % entries.length), draw());
    // Enter can come before the matches of what was last typed.
    if (searched !== input.value.trim()) await look();
    if (entries[at]) pick(entries[at]);
  }

  const soon = debounced(look, 150);
  const oninput = (event) => (event.stopPropagation(), soon());
  const aria = {
    role: "combobox",
    "aria-label": label,
    "aria-controls": list.id,
    "aria-expanded": false,
    "aria-autocomplete": "list",
  };
  const input = h("input.input", {
    placeholder: t("console.search_terms"),
    autocomplete: "off",
    maxlength: 200,
    oninput,
    onkeydown,
    ...aria,
    ...attributes,
  });
  if (search !== searchTerms) look();
  return h(".picker", input, list);
}

/** A dialog that closes once `onPick` succeeds. */
export function openPicker(title, onPick, search) {
  const fault = h("div");
  const pick = (entry) =>
    onPick(entry).then(
      () => dialog.close(),
      (error) => fill(fault, failure(error)),
    );
  const dialog = openDialog(title, [picker(title, pick, { search, autofocus: true }), fault]);
}

/** A field of terms. Its `entries` are those chosen, and it sends `input` when they change. */
export function termsField(label, given, most = Infinity) {
  const chips = h(".row");
  const set = (entries) => {
    element.entries = entries;
    const without = (entry) => () => (set(entries.filter((each) => each !== entry)), element.querySelector("input").focus());
    fill(
      chips,
      entries.map((entry) =>
        h("span.chip", entry.label, iconButton("close", t("console.remove_named", { name: entry.label }), without(entry))),
      ),
    );
    element.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const add = (entry) => set([...element.entries.filter((each) => each.iri !== entry.iri), entry].slice(-most));
  const element = h(".field", h("span", label), chips, picker(label, add));
  set(given);
  return element;
}
