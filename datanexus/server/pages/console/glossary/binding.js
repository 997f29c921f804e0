// What a term means in the database.
import { iconButton } from "../../shell/controls.js";
import { h } from "../../shell/dom.js";
import { t } from "../../shell/words.js";
import { button, listing, section } from "../parts.js";
import { termHref } from "../place.js";
import { openRelationshipEditor, openRelationshipRemoval } from "./relationship-editor.js";

const NAMING_TERMS = ["entity", "attribute", "time", "name", "only", "from", "to", "role", "entities"];

export function bindingView({ entry, binding, relationships }, onSaved) {
  if (!binding) return null;
  const { attributes = {}, ...own } = binding;
  const columns = {
    [t("console.bound_attribute")]: ([id]) => link(id),
    SQL: ([, each]) => h("code", each.sql),
    [t("console.type")]: ([, each]) => typeOf(each),
  };
  return [
    section(
      t("console.binding"),
      h(
        "dl.facts",
        Object.entries(own).map(([key, value]) => [h("dt", h("code", key)), h("dd.row", shown(key, value))]),
      ),
    ),
    Object.keys(attributes).length > 0 && listing(Object.entries(attributes), columns),
    entry.kind === "entity" && joins(entry.id, relationships, onSaved),
  ];
}

function joins(entity, relationships, onSaved) {
  const tools = ([key, body]) => [
    iconButton("edit", t("console.edit_named", { name: key }), () => openRelationshipEditor(key, body, onSaved)),
    iconButton("trash", t("console.remove_named", { name: key }), () => openRelationshipRemoval(key, onSaved)),
  ];
  const columns = {
    [t("console.join_from")]: ([, each]) => link(each.from),
    [t("console.join_to")]: ([, each]) => h(".row", link(each.to), each.role && h("span.badge", each.role)),
    [t("console.join_columns")]: ([, each]) => h("code", each.columns.join(", ")),
    "": (pair) => h(".row", tools(pair)),
  };
  const add = button(t("console.add_relationship"), () => openRelationshipEditor("", { from: entity }, onSaved), {
    symbol: "plus",
  });
  return section(
    t("console.relationships"),
    Object.keys(relationships).length > 0 && listing(Object.entries(relationships), columns),
    h("div", add),
  );
}

function link(id) {
  return h("a", { href: termHref(id) }, id);
}

function shown(key, value) {
  if (NAMING_TERMS.includes(key)) return [value].flat().map(link);
  return h(
    "code.lines",
    [value]
      .flat()
      .map((each) => (typeof each === "object" ? JSON.stringify(each) : String(each)))
      .join(", "),
  );
}

function typeOf({ type = "text", unit, personal }) {
  return h(".row", [type, unit].filter(Boolean).join(" · "), personal && h("span.badge.caution", t("console.personal")));
}
