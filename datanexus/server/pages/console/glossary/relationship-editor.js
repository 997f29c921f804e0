import { field } from "../../shell/controls.js";
import { h } from "../../shell/dom.js";
import { t } from "../../shell/words.js";
import { checkbox, select, split } from "../parts.js";
import { boundOptions } from "./binding-fields.js";
import { changed, openEditor } from "./editor.js";

/** An empty `key` makes a new one. Parts that the form does not show, such as `valid`, are kept. */
export async function openRelationshipEditor(key, held, onSaved) {
  const entities = [["", ""], ...(await boundOptions("entity"))];
  const [from, to] = [held.from, held.to].map((value) => Object.assign(select(entities, value), { required: true }));
  const columns = h("input.input.code", {
    value: held.columns?.join(", ") ?? "",
    required: true,
    placeholder: t("console.with_commas"),
  });
  const role = h("input.input", { value: held.role ?? "" });
  const usual = h("input", { type: "checkbox", checked: Boolean(held.default) });
  const read = () => ({
    from: from.value,
    to: to.value,
    columns: split(columns.value),
    role: role.value.trim() || null,
    default: usual.checked || null,
  });
  const before = read();
  const wanted = () => ({
    bindings: Object.keys(changed(before, read())).length
      ? [{ section: "relationships", key, body: { ...held, ...read() } }]
      : [],
  });
  const fields = [
    h(".pair", field(t("console.join_from"), from), field(t("console.join_to"), to)),
    field(t("console.join_columns"), columns),
    field(t("console.join_role"), role),
    checkbox(t("console.join_default"), usual),
  ];
  openEditor(key ? t("console.edit_named", { name: key }) : t("console.add_relationship"), fields, wanted, onSaved);
}

export function openRelationshipRemoval(key, onSaved) {
  const wanted = () => ({ bindings: [{ section: "relationships", key, body: null }] });
  openEditor(t("console.remove_named", { name: key }), h("p", t("console.removal_note")), wanted, onSaved, t("console.remove"));
}
