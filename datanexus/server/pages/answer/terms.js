// The terms that an answer used. Each opens its definition and owner.
import { api } from "../shell/api.js";
import { notice } from "../shell/controls.js";
import { openDialog } from "../shell/dialog.js";
import { fill, h } from "../shell/dom.js";
import { language as pageLanguage, t } from "../shell/words.js";

const FIRST_TERMS = 6;
const MAX_TERMS = 40;

export function termChips(iris, language = pageLanguage) {
  if (!iris.length) return null;
  const chips = h(".terms.row", { role: "group", "aria-label": t("answer.terms") });
  api.get("api/terms", { name: iris.slice(0, MAX_TERMS), language }).then((terms) => {
    const all = terms.map((term) => h("button.chip", { type: "button", "aria-haspopup": "dialog", onclick: () => openTerm(term) }, term.label));
    const onclick = () => (fill(chips, all), all[FIRST_TERMS].focus());
    const count = all.length - FIRST_TERMS;
    fill(chips, count > 1 ? [all.slice(0, FIRST_TERMS), h("button.chip", { type: "button", onclick }, t("answer.more_terms", { count }))] : all);
  });
  return chips;
}

function openTerm(term) {
  const fact = (name, values) => values.length > 0 && [h("dt", t(`answer.term_${name}`)), h("dd", values.join(", "))];
  openDialog(term.label, [
    term.deprecated && notice("caution", t("answer.term_deprecated")),
    term.definition ? h("p.lines", term.definition) : h("p.faint", t("answer.term_undefined")),
    h(
      "dl.facts",
      fact("owners", term.owners.length ? term.owners : [t("answer.term_unowned")]),
      fact("synonyms", term.synonyms),
      fact("broader", term.broader),
    ),
  ]);
}
