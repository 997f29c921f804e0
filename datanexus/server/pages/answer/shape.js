// What an answer should lead with, judged by the part that each column plays in the plan.
import { DAY, isNumeric } from "./cells.js";

export const MAX_SERIES = 8;

/** `{form, measures, groups, time}` with columns by position, or null where only a table fits. */
export function shapeOf({ columns, rows, route, template_id }) {
  const places = columns.map((_, at) => at);
  const measures = places.filter((at) => isMeasure(columns, rows, at, route));
  const others = places.filter((at) => columns[at].kind !== "measure" && !measures.includes(at));
  if (!rows.length || !measures.length || others.length > 3) return null;
  if (rows.length === 1) return { form: "figures", measures: places.filter((at) => !others.includes(at)), groups: others };
  if (!others.length) return null;
  const time = others.find((at) => columns[at].kind === "time" && rows.every((row) => DAY.test(row[at])));
  const groups = others.filter((at) => at !== time);
  const distinct = (some) => new Set(rows.map((row) => JSON.stringify(some.map((at) => row[at])))).size;
  if (time === undefined || distinct([time]) < 3 || template_id === "TOP_N" || ranksBy(rows, measures, time)) return { form: "bars", measures, groups: others };
  return distinct(groups) <= MAX_SERIES && distinct(others) === rows.length ? { form: "line", measures, groups, time } : null;
}

export function isOrdered(rows, at) {
  const values = rows.map((row) => row[at]).filter((value) => value !== null);
  const runs = (holds) => values.every((value, index) => !index || holds(values[index - 1], value));
  return runs((a, b) => a <= b) || runs((a, b) => a >= b);
}

/** "The three best months" is a ranking, though its rows are times. */
function ranksBy(rows, measures, time) {
  return !isOrdered(rows, time) && measures.some((at) => isOrdered(rows, at));
}

/** A query that a model wrote says less of its columns: a number in last place is taken for its measure. */
function isMeasure(columns, rows, at, route) {
  const guessed = route === "LLM_FALLBACK" && at === columns.length - 1 && columns.length <= 2 && !columns[at].kind;
  return (columns[at].kind === "measure" || guessed) && isNumeric(rows, at, columns[at]);
}
