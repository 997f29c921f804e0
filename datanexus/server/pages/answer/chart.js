import { fill, h } from "../shell/dom.js";
import { t } from "../shell/words.js";
import { barSpec, lineSpec, linesOf, MAX_BARS, SERIES } from "./chart-specs.js";
import { tick } from "./numbers.js";
import { isOrdered } from "./shape.js";
import { onWidth } from "./width.js";

let library;

/** Lines or bars, with a switch between the measures that cannot share an axis. */
export function chart(answer, shape, { named }) {
  const { columns, rows } = answer;
  const [canvas, tip, key] = [h(".canvas", { role: "img" }), h(".tip", { hidden: true }), h(".legend.row")];
  const choices = choicesOf(answer, shape);
  const nameOf = (measures) => measures.map((at) => columns[at].name).join(" · ");
  const ranked = shape.form === "bars" && rows.length > 2 && choices.find(([at]) => isOrdered(rows, at));
  let [chosen, view] = [ranked || choices[0]];

  async function draw() {
    const spec = (shape.form === "bars" ? barSpec : lineSpec)(answer, shape, chosen, canvas.clientWidth);
    canvas.style.minHeight = `${spec.height + (shape.form === "bars" ? 8 : 30)}px`;
    canvas.ariaLabel = t(`answer.chart_${shape.form}`, { name: nameOf(chosen) });
    fill(key, legend(answer, shape, chosen)).hidden = !key.hasChildNodes();
    const { vega, vegaLite, expr } = await (library ??= load());
    const container = h("div", { "aria-hidden": true });
    view?.finalize();
    view = new vega.View(vega.parse(vegaLite.compile(spec).spec, null, { ast: true }), { expr, container, renderer: "svg" });
    fill(canvas, container);
    await view.tooltip((_, event, __, datum) => point(tip, event, datum)).runAsync();
  }

  function choose(measures) {
    chosen = measures;
    switches.forEach((each, at) => (each.ariaPressed = choices[at] === chosen));
    draw();
  }

  const switches = choices.map((each) => h("button.chip", { type: "button", "aria-pressed": each === chosen, onclick: () => choose(each) }, nameOf(each)));
  const caption = switches.length > 1 ? switches : named && h("strong", nameOf(chosen));
  onWidth(canvas, draw);
  return h("figure.chart", caption && h("figcaption.row", caption), canvas, key, tip);
}

function choicesOf({ columns }, { form, groups, measures }) {
  const shared = form === "line" && !groups.length && measures.length <= SERIES.length;
  return [...Map.groupBy(measures, (at) => (shared && columns[at].unit) || at).values()];
}

function legend(answer, shape, measures) {
  const count = answer.rows.length;
  if (shape.form === "bars") return count > MAX_BARS && t("answer.first_bars", { shown: MAX_BARS, count });
  const entry = ({ name }, at) => {
    const swatch = h("i");
    swatch.style.background = SERIES[at];
    return name && h("span", swatch, name);
  };
  return linesOf(answer, shape, measures).map(entry);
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
