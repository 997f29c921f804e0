import { inClauses } from "../answer/clauses.js";
import { api } from "../shell/api.js";
import { notice } from "../shell/controls.js";
import { h } from "../shell/dom.js";
import { t } from "../shell/words.js";
import { button, confirmed, empty, heading, listing, loaded } from "./parts.js";

export function verifiedView() {
  const forget = ({ question }) =>
    confirmed(
      t("console.forget_question", { question }),
      t("console.remove"),
      async () => (await api.delete("api/verified", { question }), list.reload()),
    );
  const columns = {
    [t("console.question")]: (each) =>
      h(
        ".stack.tight",
        h("details", h("summary", each.question), h("pre", inClauses(each.sql))),
        each.broken.map((fault) => notice("caution", t("console.out_of_use", fault))),
      ),
    [t("console.verified_by")]: (each) => each.verified_by,
    "": (each) => button(t("console.remove"), () => forget(each), { look: "danger" }),
  };
  const list = loaded(async () => {
    const all = await api.get("api/verified");
    return all.length ? listing(all, columns) : empty(t("console.no_verified"), "shield");
  });
  return [heading("verified"), list];
}
