// What an empty conversation shows.
import { questionList } from "../answer/answer.js";
import { api } from "../shell/api.js";
import { fill, h } from "../shell/dom.js";
import { language, t } from "../shell/words.js";

const fetched = {};

export function greeting() {
  return h(".greeting.stack.tight", h("h1", t("chat.greeting")), h("p", t("chat.promise")));
}

export function starters(ask) {
  const section = h(".starters.stack.tight");
  const draw = (questions) => fill(section, questions.length > 0 && h("h2.faint", t("chat.starters")), questionList(questions, ask, t("chat.starters")));
  const wanted = language;
  if (fetched[wanted]) draw(fetched[wanted]);
  else api.get("api/starters", { language }).then((questions) => draw((fetched[wanted] = questions)));
  return section;
}
