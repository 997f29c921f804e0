// Citations, and the panel in which one is read with the passages around it.
import { api } from "../shell/api.js";
import { openDialog } from "../shell/dialog.js";
import { h, marked } from "../shell/dom.js";
import { icon } from "../shell/icons.js";
import { t } from "../shell/words.js";
import { termChips } from "./terms.js";

/** The text, with each `[1]` opening the passage that it cites. */
export function withCitations(text, citations) {
  return text.split(/(\[\d+\])/).map((piece, at) => {
    const citation = at % 2 ? citations[piece.slice(1, -1) - 1] : null;
    if (!citation?.passage) return piece;
    const label = `${piece} ${citation.document} ${citation.locator}`;
    return h("button.cite", { type: "button", "aria-label": label, title: label, onclick: () => openPassage(citation.passage, citation.text) }, piece.slice(1, -1));
  });
}

export function sources(citations) {
  const source = ({ document, locator, text, passage }) => {
    const name = [icon("document"), h("span", h("strong", document), " ", locator)];
    return h("li", passage ? h("button.source", { type: "button", onclick: () => openPassage(passage, text) }, name) : h("span.source", name));
  };
  return citations.length > 0 && h("ol.sources.row", { "aria-label": t("answer.sources") }, citations.map(source));
}

export async function openPassage(id, quoted = "") {
  const { passage, before, after, terms, links } = await api.get(`api/passages/${encodeURIComponent(id)}`);
  const cited = section(passage, quoted.trim() === passage.text.trim() ? "" : quoted);
  const link = (to) =>
    h("li", h("button.source", { type: "button", onclick: () => openPassage(to.passage).then(() => dialog.close()) }, icon("link"), `${to.name} ${to.title}`));
  cited.classList.add("cited");
  cited.append(termChips(terms) ?? "");
  const dialog = openDialog(
    passage.document,
    [
      before.map((each) => section(each)),
      cited,
      after.map((each) => section(each)),
      links.length > 0 && h(".stack.tight", h("h3", t("answer.linked")), h("ul.sources.row", links.map(link))),
    ],
    { side: true },
  );
  cited.scrollIntoView({ block: cited.offsetHeight > innerHeight / 2 ? "start" : "center" });
}

function section({ locator, title, text, page }, quoted = "") {
  const heading = [locator, !locator.includes(title) && title].filter(Boolean).join(" ");
  return h("section.passage.stack.tight", h("h3", heading, page && h("span.faint", ` · ${t("answer.page", { page })}`)), h("p.lines", marked(text, quoted)));
}
