// An Answer on the page: the figure or chart first, then the rows, then how it came about.
import { notice } from "../shell/controls.js";
import { h } from "../shell/dom.js";
import { icon } from "../shell/icons.js";
import { t } from "../shell/words.js";
import { cellText } from "./cells.js";
import { nameOf } from "./chart-specs.js";
import { chart } from "./chart.js";
import { graph } from "./graph.js";
import { sources, withCitations } from "./passages.js";
import { provenance } from "./provenance.js";
import { shapeOf } from "./shape.js";
import { table } from "./table.js";

const COUNTED_AT_A_GLANCE = 10;

/** `ask(question)` makes the options clickable. */
export function answerView(answer, { ask } = {}) {
  const parts = answer.parts.length ? answer.parts : [answer];
  const shown = new Set(parts.flatMap((part) => part.notes));
  const part = (each) => (each.status === "answered" ? answered(each) : unanswered(each, ask));
  const notes = answer.notes.filter((note) => !shown.has(note));
  return h(".answer.card", { "data-status": answer.status }, parts.map(part), notes.length > 0 && h(".part.stack", notes.map((note) => notice("plain", note))));
}

/** Questions that are asked with one click. */
export function questionList(questions, ask, label) {
  const item = (question) => h("li", h("button", { type: "button", disabled: !ask, onclick: () => ask(question) }, icon("next"), h("span", question)));
  return questions.length > 0 && h("ul.questions", { "aria-label": label }, questions.map(item));
}

function answered(answer) {
  const { rows, citations, edges, language } = answer;
  const shape = shapeOf(answer);
  const single = shape?.form === "figures";
  // A governed answer's text only repeats its rows, so what was computed heads it instead.
  const headed = answer.route === "GOVERNED_SQL" && answer.trust === "governed" && answer.reading && rows.some((row) => row.some((cell) => cell !== null));
  const tabulated = rows.length > 1 || (rows.length === 1 && !single && answer.route !== "CYPHER_TEMPLATE" && !citations.length);
  const folded = edges.length > 0 || answer.route === "DOCUMENT_SEARCH";
  return [
    h(
      ".part.stack",
      answer.trust === "model" && notice("caution", t("answer.model_warning")),
      headed && heading(answer),
      single && figures(answer, shape),
      !headed && h("p.text.lines", { lang: language, class: shape ? "aside" : null }, withCitations(answer.text, citations)),
      shape && !single && chart(answer, shape, { named: !headed }),
      edges.length > 0 && graph(edges),
      answer.truncated && notice("caution", t("answer.truncated", { count: rows.length })),
      tabulated && (folded ? h("details", h("summary.faint", t("answer.as_table")), table(answer)) : table(answer)),
      sources(answer),
      answer.notes.map((note) => notice(answer.conflicts.length ? "caution" : "plain", note)),
    ),
    provenance(headed ? { ...answer, reading: null } : answer),
  ];
}

function heading({ reading, rows, language }) {
  const [title, ...conditions] = reading.split("; ");
  const details = [...conditions, rows.length > COUNTED_AT_A_GLANCE && t("answer.rows", { count: rows.length })].filter(Boolean);
  return h("hgroup.reading", { lang: language }, h("h3", title), details.length > 0 && h("p.faint", details.join(" · ")));
}

function figures({ columns, rows: [row], reading, language }, { measures, groups }) {
  const titled = (at) => measures.length === 1 && reading?.split("; ")[0] === columns[at].name;
  const figure = (at) => h("div", h("dt", { class: titled(at) ? "unseen" : null }, columns[at].name), h("dd", cellText(row[at], { ...columns[at], kind: "measure" }, language)));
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
