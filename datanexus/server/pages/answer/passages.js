// Citations, and the panel in which one is read with the passages around it.
import { api } from "../shell/api.js";
import { openDialog } from "../shell/dialog.js";
import { h, marked } from "../shell/dom.js";
import { icon } from "../shell/icons.js";
import { t } from "../shell/words.js";
import { termChips } from "./terms.js";

/** The text, in which each `[1]`, and each line that heads a quotation, opens the passage that it cites. */
export function withCitations(text, citations) {
  return text.split(/(?<=\n)/).map((line) => {
    const heads = citations.find((citation, at) => citation.passage && line.startsWith(headingOf(citation, at)));
    if (heads) return [opener(".cited-heading", heads, line.trim()), "\n"];
    return line.split(/(\[\d+\])/).map((piece, at) => {
      const cited = at % 2 ? citations[piece.slice(1, -1) - 1] : null;
      return cited?.passage ? opener(".cite", cited, piece.slice(1, -1), `${piece} ${cited.document} ${cited.locator}`) : piece;
    });
  });
}

/** Those that the text does not already name. */
export function sources({ text, citations }) {
  const unnamed = citations.filter((citation, at) => !(citation.passage && `\n${text}`.includes(`\n${headingOf(citation, at)}`)));
  const source = (citation) => {
    const name = [icon("document"), h("span", h("strong", citation.document), " ", citation.locator)];
    return h("li", citation.passage ? opener(".source", citation, name) : h("span.source", name));
  };
  return unnamed.length > 0 && h("ol.sources.row", { "aria-label": t("answer.sources") }, unnamed.map(source));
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

function headingOf({ document, locator }, at) {
  return `[${at + 1}] ${document} ${locator}`;
}

function opener(kind, { passage, text }, content, label) {
  return h(`button${kind}`, { type: "button", "aria-haspopup": "dialog", "aria-label": label, title: label, onclick: () => openPassage(passage, text) }, content);
}

function section({ locator, title, text, page }, quoted = "") {
  const heading = [locator, !locator.includes(title) && title].filter(Boolean).join(" ");
  return h("section.passage.stack.tight", h("h3", heading, page && h("span.faint", ` · ${t("answer.page", { page })}`)), h("p.lines", marked(text, quoted)));
}
