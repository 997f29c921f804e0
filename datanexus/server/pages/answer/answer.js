// An Answer on the page: the figure or chart first, then the rows, then how it came about.
import { notice } from "../shell/controls.js";
import { h } from "../shell/dom.js";
import { icon } from "../shell/icons.js";
import { t } from "../shell/words.js";
import { nameOf } from "./chart-specs.js";
import { chart } from "./chart.js";
import { graph } from "./graph.js";
import { spell } from "./numbers.js";
import { sources, withCitations } from "./passages.js";
import { provenance } from "./provenance.js";
import { shapeOf } from "./shape.js";
import { table } from "./table.js";

/** `ask(question)` makes the options clickable. `tools(part)` gives what stands under each part's rows. */
export function answerView(answer, { ask, tools } = {}) {
  const parts = answer.parts.length ? answer.parts : [answer];
  const shown = new Set(parts.flatMap((part) => part.notes));
  const part = (each) => (each.status === "answered" ? answered(each, tools) : unanswered(each, ask));
  const notes = answer.notes.filter((note) => !shown.has(note));
  return h(".answer.card", { "data-status": answer.status }, parts.map(part), notes.length > 0 && h(".part.stack", notes.map((note) => notice("plain", note))));
}

/** Questions that are asked with one click. */
export function questionList(questions, ask, label) {
  const item = (question) => h("li", h("button", { type: "button", disabled: !ask, onclick: () => ask(question) }, icon("next"), h("span", question)));
  return questions.length > 0 && h("ul.questions", { "aria-label": label }, questions.map(item));
}

function answered(answer, tools) {
  const { rows, citations, edges, language } = answer;
  const shape = shapeOf(answer);
  const single = shape?.form === "figures";
  const quotes = answer.route === "DOCUMENT_SEARCH";
  const tabulated = rows.length > 1 || (rows.length === 1 && !single && answer.route !== "CYPHER_TEMPLATE");
  return [
    h(
      ".part.stack",
      single && figures(answer, shape),
      h("p.text.lines", { lang: language, class: shape ? "aside" : null }, withCitations(answer.text, citations)),
      shape && !single && chart(answer, shape),
      edges.length > 0 && graph(edges),
      answer.truncated && notice("caution", t("answer.truncated", { count: rows.length })),
      tabulated && (edges.length > 0 || quotes ? h("details", h("summary.faint", t("answer.as_table")), table(answer)) : table(answer)),
      sources(citations),
      answer.notes.map((note) => notice(answer.conflicts.length ? "caution" : "plain", note)),
      tools?.(answer),
    ),
    provenance(answer),
  ];
}

function figures({ columns, rows: [row], language }, { measures, groups }) {
  const figure = (at) => h("div", h("dt", columns[at].name), h("dd", spell(row[at], columns[at].unit, language)));
  return h(".stack.tight", { lang: language }, groups.length > 0 && h("p.subject", nameOf(row, groups, columns, language)), h("dl.figures", measures.map(figure)));
}

function unanswered(answer, ask) {
  return h(
    ".part.stack",
    h(".verdict", icon(answer.status === "clarify" ? "question" : "info"), h("p.text.lines", { lang: answer.language }, answer.text)),
    questionList(answer.options, ask, t("answer.options")),
    answer.notes.map((note) => notice("plain", note)),
  );
}
