// One question, and whatever has become of it.
import { answerView, questionList } from "../answer/answer.js";
import { failure } from "../shell/controls.js";
import { fill, h } from "../shell/dom.js";
import { icon } from "../shell/icons.js";
import { t, when } from "../shell/words.js";
import { tools } from "./tools.js";

const STAGES = ["query", "model", "check", "text"];

/** `announce(text)` tells a screen reader. */
export function turnView(turn, conversation, { ask, announce }) {
  const outcome = h(".outcome.stack.tight", { tabindex: -1 });
  const again = (label) => h("button.button", { type: "button", onclick: () => conversation.retry(turn) }, icon("retry"), label);
  const views = {
    waiting: () => waiting(turn),
    done: () => done(turn, ask),
    stopped: () => h(".row", h("p.faint", t("chat.stopped")), again(t("chat.ask_again"))),
    failed: () => [failure(turn.error), h(".row", again(t("shell.retry")))],
    dormant: () => h(".row", turn.status !== "answered" && h("p.faint", t(`chat.was_${turn.status}`)), again(t("chat.ask_again"))),
  };

  function draw() {
    if (outcome.contains(document.activeElement)) outcome.focus({ preventScroll: true });
    fill(outcome, views[turn.state]()).ariaBusy = turn.state === "waiting";
  }

  turn.onChange = () => {
    draw();
    if (turn.state === "done" && !turn.asked_at) announce(turn.answer.text);
  };
  draw();
  return h("article.turn", h("h2.question.lines", turn.question), outcome);
}

function waiting({ stage, text }) {
  return [text && h("p.streamed.card", text), h("p.progress.faint", h("span.spinner"), t(`chat.stage_${STAGES.includes(stage) ? stage : "reading"}`))];
}

function done(turn, ask) {
  const { answer } = turn;
  const label = t(answer.status === "answered" ? "chat.next" : "chat.instead");
  const offered = [...new Set(answer.suggestions)].filter((question) => !answer.options.includes(question));
  return [
    turn.asked_at && h("p.faint", t("chat.rerun", { when: when(turn.asked_at) })),
    answerView(answer, { ask }),
    tools(turn),
    offered.length > 0 && h(".next.stack.tight", h("h3.faint", label), questionList(offered, ask, label)),
  ];
}
