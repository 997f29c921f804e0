// Vega-Lite specifications. Names and labels go in as data, never as a field's name or into an expression.
import { cellText } from "./cells.js";
import { brief, spell } from "./numbers.js";
import { MAX_SERIES } from "./shape.js";

export const MAX_BARS = 12;
export const SERIES = Array.from({ length: MAX_SERIES }, (_, at) => `var(--series-${at + 1})`);
const BAR_STEP = 30;
const LINE_HEIGHT = 230;
const MAX_POINTS = 40;
const TICK_WIDTH = 96;

export function barSpec({ columns, rows, language }, { groups }, [measure], width) {
  const { unit } = columns[measure];
  const values = rows.slice(0, MAX_BARS).map((row, at) => {
    const [name, value] = [nameOf(row, groups, columns, language), row[measure]];
    return { at, name, value, end: Math.max(value, 0), label: brief(value, unit, language), tip: [name, spell(value, unit, language)] };
  });
  const axis = { labelExpr: "names[datum.value]", labelLimit: width * 0.34, labelColor: "var(--ink-soft)", labelFontSize: 13, grid: false };
  return {
    ...frame(width, values.length * BAR_STEP, values),
    params: [{ name: "names", value: values.map(({ name }) => name) }],
    // By position, so that namesakes keep a bar each.
    encoding: { y: { field: "at", type: "ordinal", axis, scale: { paddingInner: 0.36, paddingOuter: 0.18 } } },
    layer: [
      {
        mark: { type: "bar", cornerRadius: 3, color: { expr: `datum.value < 0 ? '${SERIES[1]}' : '${SERIES[0]}'` }, tooltip: { content: "data" } },
        encoding: { x: { field: "value", type: "quantitative", axis: null, scale: { nice: false }, stack: null } },
      },
      {
        mark: { type: "text", align: "left", dx: 7, color: "var(--ink-soft)", fontSize: 12 },
        encoding: { x: { field: "end", type: "quantitative" }, text: { field: "label" } },
      },
    ],
  };
}

export function lineSpec(answer, shape, measures, width) {
  const { columns, language } = answer;
  const { unit } = columns[measures[0]];
  const values = linesOf(answer, shape, measures).flatMap(({ name, rows, measure }, series) =>
    rows.map((row) => {
      const period = cellText(row[shape.time], columns[shape.time], language);
      const tip = [[period, name].filter(Boolean).join(" · "), spell(row[measure], unit, language)];
      return { time: Date.parse(row[shape.time]), period, series, value: row[measure], tip };
    }),
  );
  const periods = Object.fromEntries(values.map(({ time, period }) => [time, period]));
  const times = Object.keys(periods).map(Number).sort((a, b) => a - b);
  const hover = { name: "hover", select: { type: "point", on: "pointermove", clear: "pointerout", nearest: true } };
  return {
    ...frame(width, LINE_HEIGHT, values),
    params: Object.entries({ periods, measuredIn: unit ?? "", language }).map(([name, value]) => ({ name, value })),
    encoding: {
      x: {
        field: "time",
        type: "quantitative",
        scale: { zero: false, nice: false, padding: 14 },
        axis: { values: ticksOf(times, width), labelExpr: "periods[datum.value]", grid: false, labelFlush: 20, labelOverlap: "greedy" },
      },
      y: { field: "value", type: "quantitative", axis: { tickCount: 4, labelExpr: "tick(datum.value, measuredIn, language)" } },
      color: { field: "series", type: "nominal", scale: { domain: SERIES.map((_, at) => at), range: SERIES }, legend: null },
    },
    layer: [
      { mark: { type: "line", strokeWidth: times.length > MAX_POINTS ? 1.4 : 2, strokeJoin: "round" } },
      {
        params: [hover],
        mark: { type: "circle", opacity: 1, tooltip: { content: "data" } },
        encoding: { size: { condition: { param: "hover", empty: false, value: 110 }, value: times.length > MAX_POINTS ? 0 : 30 } },
      },
    ],
  };
}

/** A line for each of several measures, or else for each group. */
export function linesOf({ columns, rows, language }, { groups }, measures) {
  if (measures.length > 1) return measures.map((measure) => ({ name: columns[measure].name, rows, measure }));
  const grouped = Map.groupBy(rows, (row) => JSON.stringify(groups.map((at) => row[at])));
  return [...grouped.values()].map((some) => ({ name: nameOf(some[0], groups, columns, language), rows: some, measure: measures[0] }));
}

export function nameOf(row, groups, columns, language) {
  return groups.map((at) => cellText(row[at], columns[at], language)).join(" · ");
}

/** Evenly spaced; where there is room for few, they show where the line begins and ends. */
function ticksOf(times, width) {
  const room = Math.floor(width / TICK_WIDTH);
  if (room < 4) return [times[0], times[times.length >> 1], times.at(-1)];
  return times.filter((_, at) => at % Math.ceil(times.length / (room - 1)) === 0);
}

function frame(width, height, values) {
  const axis = { title: null, domain: false, ticks: false, labelPadding: 8, labelFontSize: 12, labelColor: "var(--ink-faint)", gridColor: "var(--line)" };
  return {
    width,
    height,
    data: { values },
    padding: { top: 6, bottom: 2, left: 0, right: 0 },
    autosize: { type: "fit-x", contains: "padding" },
    config: { aria: false, background: null, font: getComputedStyle(document.body).fontFamily, view: { stroke: null }, axis },
  };
}
