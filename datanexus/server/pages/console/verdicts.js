// What became of submitted triples.
import { notice } from "../shell/controls.js";
import { h } from "../shell/dom.js";
import { t } from "../shell/words.js";
import { firstLines, paged } from "./parts.js";
import { statement } from "./statements.js";

const TONES = { ACCEPT: "good", REMAP: "info", REVIEW: "caution", REJECT: "danger" };

export function judgedView({ tally, verdicts, malformed = [], malformed_count: bad = 0 }) {
  const badge = (status, count) =>
    h("span.badge", { class: TONES[status] }, t(`console.verdict_${status}`), count && ` ${t("console.number", { count })}`);
  const columns = {
    [t("console.triple")]: (verdict) => statement(verdict),
    [t("console.verdict")]: (verdict) => badge(verdict.status),
    [t("console.reason")]: (verdict) => verdict.reason,
  };
  const lines = malformed.map((each) => t("console.bad_line", each));
  return [
    tally &&
      h(
        ".row",
        Object.keys(TONES)
          .filter((status) => tally[status])
          .map((status) => badge(status, tally[status])),
      ),
    bad > 0 && notice("danger", firstLines(lines, bad)),
    paged(async ({ limit, offset }) => verdicts.slice(offset, offset + limit), columns, h("p.faint", t("console.no_triples"))),
  ];
}
