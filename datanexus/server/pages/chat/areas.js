// The subject area, which settles what a word means where several teams share it.
import { api } from "../shell/api.js";
import { h } from "../shell/dom.js";
import { t } from "../shell/words.js";

/** `chosen` is the id under which the next question is asked, or null. */
export const areas = { all: [], chosen: null };

export async function loadAreas() {
  areas.all = await api.get("api/areas");
  areas.chosen ??= areas.all.find((area) => area.is_own)?.id ?? null;
}

/** Shows the area of a link or a saved conversation, so that a follow-up stays in it. */
export function chooseArea(id) {
  areas.chosen = (areas.all.find((area) => area.id === id) ?? areas.all.find((area) => area.is_own))?.id ?? null;
  for (const select of document.querySelectorAll(".area select")) select.value = areas.chosen ?? "";
}

export function areaPicker() {
  const none = !areas.all.some((area) => area.is_own) && h("option", { value: "" }, t("chat.any_area"));
  const options = areas.all.map(({ id, label }) => h("option", { value: id }, label));
  const select = h("select", { value: areas.chosen ?? "", onchange: () => chooseArea(select.value) }, none, options);
  return areas.all.length > 0 && h("label.area.faint", t("chat.area"), select);
}
