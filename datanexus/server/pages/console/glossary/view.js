// The glossary: search and the tree, beside the term that the address names.
import { api } from "../../shell/api.js";
import { fill, h } from "../../shell/dom.js";
import { t } from "../../shell/words.js";
import { button, empty, heading, loaded, searchBox } from "../parts.js";
import { termHref } from "../place.js";
import { articleView } from "./article.js";
import { openExport, openImport } from "./exchange.js";
import { openTermEditor } from "./term-editor.js";
import { branch, markCurrent, termLink } from "./tree.js";

export function glossaryView(view) {
  let q = "";
  const [pane, unfolded] = [h(".pane"), new Set()];
  const finder = loaded(async () => {
    if (!q) return branch("", unfolded);
    const found = await api.get("api/glossary/search", { q, limit: 50 });
    return found.length
      ? h(
          "ul.tree",
          found.map((entry) => h("li", h(".twig", termLink(entry)))),
        )
      : h("p.faint", t("console.no_terms"));
  });
  const desk = h(
    ".desk.terms",
    h(
      ".finder.card",
      searchBox(t("console.search_terms"), (text) => ((q = text), finder.reload())),
      finder,
    ),
    pane,
  );

  view.onQuery = ({ term }) => {
    desk.classList.toggle("reading", Boolean(term));
    fill(pane, term ? articleView(term, finder.reload) : empty(t("console.choose_from_tree"), "search"));
    markCurrent(finder);
    scrollTo(0, 0);
  };
  view.onQuery(view.query);
  const created = (id) => ((location.hash = termHref(id)), finder.reload());
  return [
    heading(
      "glossary",
      button(t("console.import"), () => openImport(finder.reload), { symbol: "upload" }),
      button(t("console.export"), openExport, { symbol: "download" }),
      button(t("console.do_create"), () => openTermEditor(null, created), { look: "primary", symbol: "plus" }),
    ),
    desk,
  ];
}
