// One term: what it is called and bound to, its neighbours, its facts and its history.
import { graph } from "../../answer/graph.js";
import { api } from "../../shell/api.js";
import { iconButton } from "../../shell/controls.js";
import { fill, h } from "../../shell/dom.js";
import { language, t, when } from "../../shell/words.js";
import { button, listing, loaded, switcher } from "../parts.js";
import { kindBadge } from "../picker.js";
import { href, termHref } from "../place.js";
import { changeList } from "../statements.js";
import { originOf } from "../unsaved.js";
import { bindingView } from "./binding.js";
import { openEditor } from "./editor.js";
import { factsView } from "./facts.js";
import { openTermEditor } from "./term-editor.js";

const TABS = { details, graph: neighbourhood, facts: factsView, history };

/** It is kept from term to term, so that one can walk the graph. */
let tab = "details";

export function articleView(name, onEdited) {
  const element = loaded(async () => {
    const article = await api.get("api/glossary/term", { name });
    const { entry } = article;
    const saved = () => (element.reload(), onEdited());
    const body = h(".stack", TABS[tab](article, saved));
    const labels = Object.fromEntries(Object.keys(TABS).map((each) => [each, t(`console.tab_${each}`)]));
    return h(
      "article.term.card.stack",
      h("a.back.faint", { href: href("glossary") }, `← ${t("console.all_terms")}`),
      h(
        "header.heading",
        h(
          "div",
          h(
            ".row",
            h("h2", entry.label),
            kindBadge(entry.kind),
            entry.deprecated && h("span.badge.caution", t("console.deprecated")),
          ),
          h("code.faint", entry.id),
        ),
        h(
          ".row",
          button(t("console.edit"), () => openTermEditor(article, saved), { symbol: "edit" }),
          iconButton("trash", t("console.delete_named", { name: entry.label }), () => openDeletion(entry, onEdited)),
        ),
      ),
      h(
        "div",
        switcher(labels, tab, (chosen) => fill(body, TABS[(tab = chosen)](article, saved))),
      ),
      body,
    );
  });
  return element;
}

function openDeletion({ iri, label }, onEdited) {
  const deleted = () => ((location.hash = href("glossary")), onEdited());
  const note = h("p", t("console.deletion_note"));
  openEditor(t("console.delete_named", { name: label }), note, () => ({ deletions: [iri] }), deleted, t("console.delete"));
}

function details(article, onSaved) {
  const tagged = (text, tag) => h("span", text, tag && h("span.tag", tag));
  const labels = (kind) =>
    article.labels.filter((label) => label.kind === kind).map((label) => h("span.chip", tagged(label.text, label.language)));
  const links = (entries) => entries.map((entry) => h("a.chip", { href: termHref(entry.iri) }, entry.label));
  const fact = (name, values) => values.length > 0 && [h("dt", t(`console.part_${name}`)), h("dd.row", values)];
  const definitions = Object.entries(article.definitions).map(([tag, text]) =>
    h("p.lines", { class: tag === language ? "first" : null }, tagged(text, tag)),
  );
  return [
    h(
      "dl.facts",
      fact("definition", definitions.length ? definitions : [h("span.faint", t("answer.term_undefined"))]),
      ["pref", "alt", "hidden"].map((kind) => fact(`${kind}Label`, labels(kind))),
      fact("broader", links(article.broader)),
      fact("related", links(article.related)),
      fact(
        "owners",
        article.owners.map((owner) => h("span", owner)),
      ),
      fact(
        "sources",
        article.sources.map((source) => h("code", `${source}.ttl`)),
      ),
    ),
    bindingView(article, onSaved),
  ];
}

function neighbourhood({ entry }) {
  return loaded(async () => {
    const { nodes, edges, truncated } = await api.get("api/glossary/neighbourhood", { name: entry.iri, limit: 40 });
    if (!edges.length) return h("p.faint", t("console.no_links"));
    const labels = new Map(nodes.map((node) => [node.iri, node.label]));
    const options = { label: (iri) => labels.get(iri), focus: entry.iri, onOpen: (iri) => (location.hash = termHref(iri)) };
    return [
      graph(spokes(entry.iri, edges), options),
      truncated && h("p.faint", t("console.nearest_only", { count: nodes.length })),
    ];
  });
}

/** One edge to each neighbour, as links both ways would be drawn over each other. A formula's link tells most. */
function spokes(centre, edges) {
  const byNeighbour = new Map();
  for (const { source, predicate, label, target } of edges.filter((edge) => edge.source === centre || edge.target === centre)) {
    const neighbour = source === centre ? target : source;
    if (!byNeighbour.has(neighbour) || /calculatedFrom$/i.test(predicate))
      byNeighbour.set(neighbour, { source, predicate: label, target });
  }
  return [...byNeighbour.values()];
}

function history({ entry }) {
  const columns = {
    [t("console.changes")]: (edit) => changeList([edit]),
    [t("console.origin")]: (edit) => h("div", originOf(edit), h("p.faint", `${edit.actor} · ${when(edit.made_at)}`)),
  };
  return loaded(async () => {
    const edits = await api.get("api/glossary/history", { name: entry.iri });
    return [edits.length > 0 && listing(edits, columns), h("p.faint", t("console.history_note"))];
  });
}
