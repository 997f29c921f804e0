import { api } from "../../shell/api.js";
import { fill, h } from "../../shell/dom.js";
import { t } from "../../shell/words.js";
import { button } from "../parts.js";
import { kindBadge } from "../picker.js";
import { place, termHref } from "../place.js";

const PAGE = 200;

/** The terms under one, or under none. `unfolded` remembers the open ones by their path, since a thesaurus may loop. */
export async function branch(name, unfolded, path = "") {
  const list = h("ul.tree");
  async function extend(offset) {
    const { entries, total } = await api.get("api/glossary/tree", { name, limit: PAGE, offset });
    const left = total - offset - entries.length;
    const more = h(
      "li",
      button(t("console.more", { count: left }), () => extend(offset + PAGE).then(() => more.remove()), { look: "quiet" }),
    );
    list.append(...entries.map((entry) => twig(entry, unfolded, `${path} ${entry.iri}`)), ...(left > 0 ? [more] : []));
  }
  await extend(0);
  return list;
}

export function termLink(entry) {
  const link = h(
    "a",
    { href: termHref(entry.iri), "data-iri": entry.iri, class: entry.deprecated ? "deprecated" : null },
    h("span", entry.label),
    kindBadge(entry.kind),
  );
  return marked(link);
}

export function markCurrent(within) {
  within.querySelectorAll("[data-iri]").forEach(marked);
}

function marked(link) {
  link.ariaCurrent = link.dataset.iri === place().query.term ? "true" : null;
  return link;
}

function twig(entry, unfolded, path) {
  const under = h("div");
  async function unfold(open) {
    unfolded[open ? "add" : "delete"](path);
    toggle.ariaExpanded = open;
    const terms = open && (await branch(entry.iri, unfolded, path));
    fill(under, unfolded.has(path) && terms);
  }
  const toggle = h("button.fold", {
    type: "button",
    "aria-expanded": false,
    "aria-label": t("console.under", { name: entry.label }),
    onclick: () => unfold(!unfolded.has(path)),
  });
  if (unfolded.has(path)) unfold(true);
  return h("li", h(".twig", entry.narrower ? toggle : h("span.leaf"), termLink(entry)), under);
}
