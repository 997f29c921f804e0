import { openPassage } from "../../answer/passages.js";
import { api } from "../../shell/api.js";
import { h } from "../../shell/dom.js";
import { t } from "../../shell/words.js";
import { button, checkbox, confirmed, loaded, paged } from "../parts.js";
import { statement } from "../statements.js";

const MOST = 500;

export function factsView({ entry }) {
  const ended = h("input", { type: "checkbox", onchange: () => list.reload() });
  const retract = (fact) =>
    confirmed(
      t("console.retract_question"),
      t("console.retract"),
      async () => (await api.delete(`api/facts/${fact.id}`), list.reload()),
    );
  const list = loaded(async () => {
    const [facts, predicates] = await Promise.all([
      api.get("api/facts", { name: entry.iri, ended: ended.checked, limit: MOST }),
      api.get("api/glossary/predicates"),
    ]);
    const verbs = new Map(predicates.map((each) => [each.iri, each.label]));
    const columns = {
      [t("console.fact")]: (fact) =>
        h(
          "div",
          statement({
            subject: fact.subject_label,
            predicate: verbs.get(fact.predicate) ?? fact.predicate,
            object: fact.object_label,
          }),
          span(fact),
        ),
      [t("console.origin")]: source,
      "": (fact) =>
        fact.state === "current"
          ? button(t("console.retract"), () => retract(fact), { look: "danger" })
          : h("span.badge", t(`console.fact_${fact.state}`)),
    };
    const page = async ({ limit, offset }) => facts.slice(offset, offset + limit);
    return [
      paged(page, columns, h("p.faint", t("console.no_facts"))),
      facts.length === MOST && h("p.faint", t("console.first_only", { count: MOST })),
    ];
  });
  return [checkbox(t("console.with_ended"), ended), list];
}

function span({ valid_from: from, valid_to: to }) {
  return (
    (from || to) &&
    h(
      "p.faint",
      [from && t("console.valid_from", { day: from }), to && t("console.valid_to", { day: to })].filter(Boolean).join(" · "),
    )
  );
}

function source({ document, passage, evidence, extractor, approved_by: approver }) {
  const named =
    document &&
    (passage
      ? h("button.link", { type: "button", onclick: () => openPassage(passage, evidence) }, document)
      : h("span", document));
  const by = [extractor, approver && t("console.approved_by", { name: approver })].filter(Boolean).join(" · ");
  return (named || by) && h("div", named, by && h("p.faint", by));
}
