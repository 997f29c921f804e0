import { answerView } from "../answer/answer.js";
import { api } from "../shell/api.js";
import { h } from "../shell/dom.js";
import { start } from "../shell/start.js";

start({ page: "chat", topics: [], view: async () => h("main", answerView(await api.post("api/chat", { question: decodeURIComponent(location.hash.slice(1)) }))) });
