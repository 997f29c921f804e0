import { fill, h } from "../shell/dom.js";
import { t } from "../shell/words.js";
import { barSpec, lineSpec, MAX_BARS, SERIES, seriesOf } from "./chart-specs.js";
import { tick } from "./numbers.js";
import { isOrdered } from "./shape.js";
import { onWidth } from "./width.js";

let library;

/** A line or bars of one measure, with a switch where the answer has several. */
export function chart(answer, shape, { named }) {
  const { columns, rows } = answer;
  const [canvas, tip, caption] = [h(".canvas", { role: "img" }), h(".tip", { hidden: true }), h(".row")];
  let measure = (shape.form === "bars" && rows.length > 2 ? shape.measures.find((at) => isOrdered(rows, at)) : null) ?? shape.measures[0];
  let view;

  async function draw() {
    const spec = (shape.form === "bars" ? barSpec : lineSpec)(answer, shape, measure, canvas.clientWidth);
    canvas.style.minHeight = `${spec.height + (shape.form === "bars" ? 8 : 30)}px`;
    canvas.ariaLabel = t(`answer.chart_${shape.form}`, columns[measure]);
    const { vega, vegaLite, expr } = await (library ??= load());
    const container = h("div");
    view?.finalize();
    view = new vega.View(vega.parse(vegaLite.compile(spec).spec, null, { ast: true }), { expr, container, renderer: "svg" });
    fill(canvas, container);
    await view.tooltip((_, event, __, datum) => point(tip, event, datum)).runAsync();
  }

  function choose(at) {
    measure = at;
    switches.forEach((each, index) => (each.ariaPressed = shape.measures[index] === at));
    draw();
  }

  const switches = shape.measures.map((at) =>
    h("button.chip", { type: "button", "aria-pressed": at === measure, onclick: () => choose(at) }, columns[at].name),
  );
  const cut = shape.form === "bars" && rows.length > MAX_BARS;
  fill(
    caption,
    switches.length > 1 ? switches : named && h("strong", columns[measure].name),
    cut && h("span.faint", t("answer.first_bars", { shown: MAX_BARS, count: rows.length })),
  );
  onWidth(canvas, draw);
  return h("figure.chart", caption.hasChildNodes() && h("figcaption", caption), canvas, shape.form === "line" && shape.groups.length > 0 && legend(answer, shape), tip);
}

function legend(answer, shape) {
  const entry = (name, at) => {
    const swatch = h("i");
    swatch.style.background = SERIES[at];
    return h("li", swatch, name);
  };
  return h("ul.legend.row", [...seriesOf(answer, shape).values()].map(entry));
}

function point(tip, event, datum) {
  const lines = (datum?.datum ?? datum)?.tip;
  tip.hidden = !lines;
  if (!lines) return;
  fill(tip, h("span", lines[0]), h("strong", lines[1]));
  const box = tip.parentElement.getBoundingClientRect();
  tip.style.left = `${Math.max(0, Math.min(event.clientX - box.left + 12, box.width - tip.offsetWidth))}px`;
  tip.style.top = `${event.clientY - box.top - tip.offsetHeight - 10}px`;
}

/** Vega's own expressions need `eval`, which the content security policy forbids; its interpreter does not. */
async function load() {
  await import("../vendor/vega.min.js");
  const [{ expressionInterpreter }] = await Promise.all([import("../vendor/vega-interpreter.js"), import("../vendor/vega-lite.min.js")]);
  globalThis.vega.expressionFunction("tick", tick);
  return { vega: globalThis.vega, vegaLite: globalThis.vegaLite, expr: expressionInterpreter };
}
