// The turns of the conversation that is open, or the welcome, with the box under them.
import { fill, h } from "../shell/dom.js";
import { t } from "../shell/words.js";
import { composer } from "./composer.js";
import { turnView } from "./turn.js";
import { greeting, starters } from "./welcome.js";

const MAX_ANNOUNCED = 300;

export function thread(current) {
  const [box, turns, below] = [composer(current), h(".turns"), h(".below")];
  const status = h("p.unseen", { role: "status" });
  const main = h("main.thread", turns, box.element, below, status);
  const views = new WeakMap();
  const actions = {
    ask: (question) => (current().ask(question), box.focus()),
    announce: (text) => (status.textContent = `${t("chat.answer_ready")} ${text.slice(0, MAX_ANNOUNCED)}`),
  };
  let [shown, settling] = [null, false];

  function update() {
    const conversation = current();
    const wanted = conversation.turns.map((turn) => views.get(turn) ?? views.set(turn, turnView(turn, conversation, actions)).get(turn));
    if (!shown || wanted.length !== shown.length || wanted.at(-1) !== shown.at(-1)) arrange(wanted);
    box.update();
  }

  function arrange(wanted) {
    const grown = shown?.length > 0 && shown.every((view, at) => view === wanted[at]);
    if (grown) turns.append(...wanted.slice(shown.length));
    else fill(turns, wanted.length ? [h("h1.unseen", t("chat.conversation")), wanted] : greeting());
    fill(below, !wanted.length && starters(actions.ask));
    main.classList.toggle("empty", !wanted.length);
    [shown, settling] = [wanted, !grown && wanted.length > 1];
    requestAnimationFrame(() => (wanted.at(-1) ?? document.body).scrollIntoView({ behavior: grown ? "auto" : "instant" }));
  }

  // As a reopened conversation's earlier answers arrive, its last question stays in view, until the reader takes over.
  new ResizeObserver(() => settling && shown.at(-1).scrollIntoView({ behavior: "instant" })).observe(turns);
  for (const name of ["wheel", "pointerdown", "keydown"]) main.addEventListener(name, () => (settling = false), { passive: true });
  update();
  return { element: main, update, focus: box.focus };
}
