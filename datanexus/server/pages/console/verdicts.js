// What became of submitted triples.
import { notice } from "../shell/controls.js";
import { h } from "../shell/dom.js";
import { t } from "../shell/words.js";
import { paged } from "./parts.js";
import { statement } from "./statements.js";

const TONES = { ACCEPT: "good", REMAP: "info", REVIEW: "caution", REJECT: "danger" };
const SHOWN_LINES = 20;

export function judgedView({ tally, verdicts, malformed = [], malformed_count: bad = 0 }) {
  const badge = (status, count) =>
    h("span.badge", { class: TONES[status] }, t(`console.verdict_${status}`), count && ` ${t("console.number", { count })}`);
  const columns = {
    [t("console.triple")]: (verdict) => statement(verdict),
    [t("console.verdict")]: (verdict) => badge(verdict.status),
    [t("console.reason")]: (verdict) => verdict.reason,
  };
  const lines = malformed.slice(0, SHOWN_LINES).map((each) => t("console.bad_line", each));
  return [
    tally &&
      h(
        ".row",
        Object.keys(TONES)
          .filter((status) => tally[status])
          .map((status) => badge(status, tally[status])),
      ),
    bad > 0 &&
      notice("danger", [...lines, ...(bad > lines.length ? [t("console.more", { count: bad - lines.length })] : [])].join("\n")),
    paged(async ({ limit, offset }) => verdicts.slice(offset, offset + limit), columns, h("p.faint", t("console.no_triples"))),
  ];
}
