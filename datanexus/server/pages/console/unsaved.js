// Edits that are in force but not yet in the workspace's files.
import { api } from "../shell/api.js";
import { notice } from "../shell/controls.js";
import { fill, h } from "../shell/dom.js";
import { t, when } from "../shell/words.js";
import { recount } from "./navigation.js";
import { button, confirmed, empty, firstLines, heading, paged } from "./parts.js";
import { changeList } from "./statements.js";

const AT_A_GLANCE = 3;
const ORIGINS = ["edit", "review", "import", "sync", "verified"];

export function unsavedView() {
  const discard = ({ origin, count }) =>
    confirmed(t("console.discard_question", { count }), t("console.discard"), async () => {
      await api.delete("api/glossary/edits", { origin });
      recount();
      await list.reload();
    });
  const columns = {
    [t("console.changes")]: changesOf,
    [t("console.origin")]: (group) => h("div", originOf(group), h("p.faint", `${group.actor} · ${when(group.made_at)}`)),
    "": (group) => button(t("console.discard"), () => discard(group), { look: "danger" }),
  };
  const list = paged((page) => api.get("api/glossary/edits", page), columns, empty(t("console.all_saved")));
  return [heading("unsaved"), heldNotice(), notice("info", t("console.how_to_save"), " ", h("code", "datanexus save")), list];
}

function changesOf({ edits, count }) {
  const list = changeList(edits, count);
  const names = edits.slice(0, AT_A_GLANCE).map((edit) => edit.subject);
  return count > AT_A_GLANCE ? h("details", h("summary", t("console.many_edits", { count, names: names.join(", ") })), list) : list;
}

/** Empty unless a changed file or an edit is not in force. */
export function heldNotice() {
  const place = h(".stack");
  api.get("api/glossary/held").then((causes) => fill(place, causes.length > 0 && notice("caution", firstLines([t("console.not_in_force"), ...causes]))));
  return place;
}

export function originOf({ origin }) {
  const [kind] = origin.split(":");
  return ORIGINS.includes(kind) ? t(`console.origin_${kind}`) : origin;
}
