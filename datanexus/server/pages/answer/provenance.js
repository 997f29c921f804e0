// How an answer came about: how far it can be trusted, what was computed, with which terms and by which query.
import { copy } from "../shell/clipboard.js";
import { iconButton } from "../shell/controls.js";
import { h, newId } from "../shell/dom.js";
import { icon } from "../shell/icons.js";
import { t } from "../shell/words.js";
import { inClauses } from "./clauses.js";
import { termChips } from "./terms.js";

const BADGES = { governed: ["good", "shield"], verified: ["info", "check"], model: ["caution", "spark"], quoted: ["plain", "document"] };

export function provenance(answer) {
  const trust = answer.trust ?? (answer.citations.length ? "quoted" : null);
  const age = answer.cache_age >= 1 && t("answer.cached", { seconds: Math.round(answer.cache_age) });
  const [toggle, query] = answer.query ? queryOnRequest(answer.query) : [];
  const terms = answer.route !== "DOCUMENT_SEARCH" && termChips(answer.terms, answer.language);
  return h(
    ".provenance.stack.tight",
    h(".row", trust && badge(trust), h("span.faint.meaning", [trust && t(`answer.trust_${trust}_means`), age].filter(Boolean).join(" · ")), toggle),
    answer.reading && h("p.reading", { lang: answer.language }, answer.reading),
    terms,
    query,
  );
}

function badge(trust) {
  const [tone, name] = BADGES[trust];
  return h(`span.badge.${tone}`, icon(name), t(`answer.trust_${trust}`));
}

function queryOnRequest(text) {
  const [id, dialect] = [newId(), /^\s*(OPTIONAL\s+)?(MATCH|UNWIND)\b/i.test(text) ? "Cypher" : "SQL"];
  const query = h(".query", { id, hidden: true }, h("pre", { tabindex: 0 }, inClauses(text)), iconButton("copy", t("shell.copy"), () => copy(text)));
  const onclick = () => (toggle.ariaExpanded = !(query.hidden = !query.hidden));
  const toggle = h("button.button.quiet", { type: "button", "aria-expanded": false, "aria-controls": id, onclick }, icon("code"), dialect);
  return [toggle, query];
}
