// Triples, and what an edit adds and removes.
import { h, marked } from "../shell/dom.js";
import { t } from "../shell/words.js";

const NAMED = /^(prefLabel|altLabel|hiddenLabel|definition|broader|related)(?:@([\w-]+))?: (.*)$/s;

export function statement({ subject, predicate, object }, stressed) {
  return h(
    "span.statement",
    h("span", marked(subject, stressed)),
    h("span.verb", marked(predicate, stressed)),
    h("span", marked(object, stressed)),
  );
}

/** Each change has `added` and `removed` lines, and a `label` or a `subject`. */
export function changeList(changes, total = changes.length) {
  const change = ({ label, subject, added, removed }) =>
    h(
      "li",
      h("strong", label ?? subject),
      removed.map((text) => line("del", text, subject)),
      added.map((text) => line("ins", text, subject)),
    );
  return h(
    "ul.changes",
    changes.map(change),
    total > changes.length && h("li.faint", t("console.more", { count: total - changes.length })),
  );
}

function line(tag, text, subject) {
  const [, part, language, value] = NAMED.exec(text) ?? [];
  if (!part) return h(tag, h("code", text.startsWith(`${subject}: `) ? text.slice(subject.length + 2) : text));
  return h(tag, h("span.part", t(`console.part_${part}`), language && ` (${language})`), value);
}
