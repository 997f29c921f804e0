// The item at hand: its evidence, its candidates, and the decisions that it takes.
import { inClauses } from "../../answer/clauses.js";
import { api } from "../../shell/api.js";
import { notice } from "../../shell/controls.js";
import { fill, h, marked } from "../../shell/dom.js";
import { icon } from "../../shell/icons.js";
import { t, when } from "../../shell/words.js";
import { checkbox, percent, section } from "../parts.js";
import { kindBadge } from "../picker.js";
import { changeList, statement } from "../statements.js";
import { FORMS, resultOf } from "./forms.js";
import { keyed } from "./keys.js";

const KEYS = { approve: "A", remap: "M", create: "N", correct: "E", reject: "R" };
const KEYED_CANDIDATES = 9;
const LINGER_MS = 250;
const NAMED_IN_BULK = 12;

export function itemCard(item, list) {
  const remember = h("input", { type: "checkbox", checked: true });
  const decide = (decision, options) => list.decide([item], { once: !remember.checked, ...decision }, options);
  const act = (action) => () =>
    FORMS[action] ? FORMS[action](item, (more) => decide({ action, ...more }, { wait: true })) : decide({ action });
  const open = item.state === "open";
  return h(
    "article.item.card",
    h(
      ".stack",
      h(
        ".stack.tight",
        h(".row", h("span.badge.info", t(`console.kind_${item.kind}`)), h("span.faint", standing(item))),
        h("h2", item.title),
        item.reason && h("p.reason", item.reason),
      ),
      item.question ? asked(item) : evidence(item),
      open && item.candidates.length > 0 && candidates(item, decide),
      open && item.kind === "name" && item.evidence.some((text) => !text.includes(" → ")) && waitingTriples(item),
      item.changes.length > 0 && section(t("console.changes"), changeList(item.changes, item.change_count)),
    ),
    h(
      "footer.row",
      open
        ? item.actions.map((action) => keyed(KEYS[action], labelOf(action, item), act(action), lookOf(action)))
        : keyed("U", t("console.undo"), () => list.undo([item])),
      open && item.teaches && checkbox(t("console.remember"), remember),
    ),
  );
}

export function bulkCard(list) {
  const { chosen } = list;
  const approvable = chosen.filter((item) => item.actions.includes("approve"));
  const all = (action, items) =>
    items.length > 0 &&
    keyed(
      KEYS[action],
      t(`console.bulk_${action}`, { count: items.length }),
      () => list.decide(items, { action }),
      lookOf(action),
    );
  const named = (item) =>
    h(
      "li",
      item.title,
      item.candidates.length > 0 && approvable.includes(item) && h("span.faint", ` → ${item.candidates[0].label}`),
    );
  const undecidable = list.filter.decided ? 0 : chosen.length - approvable.length;
  return h(
    "article.item.card",
    h(
      ".stack",
      h("h2", t("console.selected", { count: chosen.length })),
      h(
        "ul",
        chosen.slice(0, NAMED_IN_BULK).map(named),
        chosen.length > NAMED_IN_BULK && h("li.faint", t("console.more", { count: chosen.length - NAMED_IN_BULK })),
      ),
      undecidable > 0 && notice("caution", t("console.need_choice", { count: undecidable })),
    ),
    h(
      "footer.row",
      list.filter.decided
        ? keyed("U", t("console.undo"), () => list.undo(chosen))
        : [all("approve", approvable), all("reject", chosen)],
      h("button.button.quiet", { type: "button", onclick: () => list.select(chosen, false) }, t("console.clear_selection")),
    ),
  );
}

function standing(item) {
  if (item.state !== "open") return [t(`console.state_${item.state}`), item.decided_by, when(item.decided_at)].join(" · ");
  const weighed = ["name", "orphan"].includes(item.kind) && t(`console.weight_${item.kind}`, { count: item.weight });
  return [weighed, item.asker, when(item.opened_at)].filter(Boolean).join(" · ");
}

function labelOf(action, item) {
  if (action !== "approve") return t(`console.do_${action}`);
  if (item.kind === "name" && !item.candidates.length) return t("console.approve_instance");
  return item.kind === "conflict" && item.changes.length ? t("console.approve_held") : t(`console.approve_${item.kind}`);
}

function lookOf(action) {
  return { approve: "button primary", reject: "button danger" }[action] ?? "button";
}

function evidence(item) {
  const quotes = item.evidence.map((text) => h("blockquote.lines", marked(text, item.title)));
  const sources = item.documents.length > 0 && h("p.row.faint", icon("document"), item.documents.join(", "));
  return [
    item.new_type && h("p", t("console.new_type", { name: item.new_type })),
    quotes.length > 0 && section(t("console.evidence"), quotes, sources),
  ];
}

/** Where the evidence is a quotation, what was read from it. It is not fetched for each item that a held key passes. */
function waitingTriples(item) {
  const place = h(".stack");
  setTimeout(async () => {
    const triples = place.isConnected ? await api.get(`api/review/items/${item.id}/triples`) : [];
    fill(
      place,
      triples.length > 0 &&
        section(
          t("console.view_triples"),
          h(
            "ul",
            triples.map((triple) => h("li", statement(triple, item.title))),
          ),
        ),
    );
  }, LINGER_MS);
  return place;
}

function asked(item) {
  const result = h("div");
  const run = () => fill(result, resultOf(item.sql));
  return [
    item.previous.length > 0 && notice("plain", t("console.follows", { questions: item.previous.join(" → ") })),
    item.kind === "report" &&
      item.evidence.length > 0 &&
      section(
        t("console.comment"),
        item.evidence.map((text) => h("blockquote.lines", text)),
      ),
    item.reading && section(t("console.reading"), h("p", item.reading)),
    item.sql && section("SQL", h("pre", { tabindex: 0 }, inClauses(item.sql)), h("div", keyed("T", t("console.run"), run)), result),
  ];
}

function candidates(item, decide) {
  const candidate = (each, at) =>
    h(
      "button.candidate",
      {
        type: "button",
        "aria-keyshortcuts": at < KEYED_CANDIDATES ? at + 1 : null,
        onclick: () => decide({ action: "remap", term: each.iri }),
      },
      h(".row", h("strong", each.label), kindBadge(each.kind), at < KEYED_CANDIDATES && h("kbd", at + 1)),
      h("span.faint", [t("console.alike", { share: percent(each.similarity) }), ...each.broader].join(" · ")),
      each.definition && h("p", each.definition),
    );
  return section(t("console.candidates"), h(".candidates", item.candidates.map(candidate)));
}
