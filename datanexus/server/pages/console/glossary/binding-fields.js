// The fields that make a term a metric or a segment. Tables and columns are bound in the files.
import { api } from "../../shell/api.js";
import { field } from "../../shell/controls.js";
import { fill, h } from "../../shell/dom.js";
import { t } from "../../shell/words.js";
import { select, split } from "../parts.js";
import { changed } from "./editor.js";

const SECTIONS = { aggregate: "metrics", formula: "metrics", segment: "segments" };
const PARTS = {
  none: [],
  aggregate: ["entity", "sql", "only", "unit", "time", "over_time"],
  formula: ["formula", "only", "unit"],
  segment: ["entity", "where", "time"],
};
const OVER_TIME = ["last", "first", "average"];

/** Each bound term of that kind, as an option of a `select`. */
export async function boundOptions(kind) {
  return (await api.get("api/glossary/bound", { kind })).map(({ id, label }) => [id, label === id ? id : `${label} (${id})`]);
}

/** Gives the `element`, and `read(id)` for the binding drafts that it stands for. */
export async function bindingFields({ entry, binding }) {
  if (![null, "metric", "segment"].includes(entry.kind)) return { read: () => [] };
  const held = binding ?? {};
  const first = { metric: held.formula ? "formula" : "aggregate", segment: "segment" }[entry.kind] ?? "none";
  const inputs = inputsFor(held, await boundOptions("entity"));
  const [form, shown, names] = [
    select(
      Object.keys(PARTS).map((name) => [name, t(`console.form_${name}`)]),
      first,
    ),
    h(".pair"),
    h("p.faint"),
  ];
  const draw = () =>
    fill(
      shown,
      PARTS[form.value].map((part) => [
        field(t(`console.field_${part}`), inputs[part]),
        inputs[part].matches("textarea") && names,
      ]),
    );
  const values = () =>
    Object.fromEntries(
      PARTS[form.value].map((part) => [part, part === "only" ? split(inputs.only.value) : inputs[part].value.trim()]),
    );
  const hint = async () => fill(names, await usableNames(form.value, inputs.entity.value));
  form.addEventListener("input", () => (draw(), hint()));
  inputs.entity.addEventListener("input", hint);
  (draw(), hint());
  const before = values();

  function read(key) {
    if (form.value === first && !Object.keys(changed(before, values())).length) return [];
    const parts = Object.fromEntries(Object.entries(values()).map(([part, value]) => [part, value.length ? value : null]));
    const [was, is] = [SECTIONS[first], SECTIONS[form.value]];
    const body = form.value === first ? { ...held, ...parts } : parts;
    return [was && was !== is && { section: was, key, body: null }, is && { section: is, key, body }].filter(Boolean);
  }

  return { element: h("fieldset.stack", field(t("console.binding"), form), shown), read };
}

function inputsFor(held, entities) {
  const code = (part, placeholder) =>
    h("textarea.input.code", { rows: 2, value: held[part] ?? "", required: true, spellcheck: "false", placeholder });
  const line = (value, placeholder) => h("input.input", { value: value ?? "", placeholder });
  return {
    entity: Object.assign(select([["", ""], ...entities], held.entity), { required: true }),
    sql: code("sql", "SUM(amount)"),
    formula: code("formula", "GrossSales - Returns"),
    where: code("where", "grade = 'V'"),
    only: line(held.only?.join(", "), t("console.with_commas")),
    unit: line(held.unit, "KRW, %"),
    time: line(held.time),
    over_time: select([["", t("console.over_sum")], ...OVER_TIME.map((way) => [way, t(`console.over_${way}`)])], held.over_time),
  };
}

/** What can be written in the expression: the metrics' ids, or the columns of the entity's attributes. */
async function usableNames(form, entity) {
  const spelled = (pairs) => pairs.map(([name, meaning]) => h("span.usable", { title: meaning }, h("code", name)));
  if (form === "formula")
    return spelled((await api.get("api/glossary/bound", { kind: "metric" })).map(({ id, label }) => [id, label]));
  const attributes = entity ? (await api.get("api/glossary/term", { name: entity })).binding.attributes : {};
  return spelled(Object.entries(attributes ?? {}).map(([id, { sql }]) => [sql, id]));
}
