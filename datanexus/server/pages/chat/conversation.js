// A conversation and its turns. Nothing here touches the page: a view listens through `onChange`.
import { api, ApiError, events, unreachable } from "../shell/api.js";
import { areas } from "./areas.js";
import { keepConversation } from "./saved.js";

const REMEMBERED_TURNS = 20;
const RERUN_TURNS = 5;

/** `state` is "waiting", "done", "stopped", "failed", or "dormant" for a reopened turn that has not been asked again. */
class Turn {
  state = "dormant";
  onChange() {}

  constructor(fields) {
    Object.assign(this, fields);
  }

  set(fields) {
    Object.assign(this, fields).onChange();
  }
}

export class Conversation {
  turns = [];
  kept = false;
  #queue = Promise.resolve();
  onChange() {}

  constructor(id = randomId()) {
    this.id = id;
  }

  /** Results are never stored, so the last turns are asked again, under the reader's access as it is now. */
  static async reopen(id) {
    const conversation = Object.assign(new Conversation(id), { kept: true });
    conversation.turns = (await api.get(`api/conversations/${encodeURIComponent(id)}`)).map((fields) => new Turn(fields));
    // A model call costs money, and a refusal asked again would be counted again among the stewards' missing words.
    const free = conversation.turns.slice(-RERUN_TURNS).filter((turn) => turn.status === "answered" && !turn.model_calls);
    for (const turn of free) conversation.rerun(turn);
    return conversation;
  }

  get busy() {
    return this.turns.some((turn) => turn.state === "waiting");
  }

  /** One at a time, since each is read after those before it. */
  ask(question, area = areas.chosen) {
    const turn = new Turn({ question, area });
    this.turns.push(turn);
    this.#wait(turn);
    this.#queue = this.#queue.then(async () => {
      await this.#run(turn, { conversation: this.id });
      if (turn.answer) keepConversation(this.id).then(() => ((this.kept = true), this.onChange()));
    });
  }

  /** As it was meant on its day, and outside the conversation, which it must not lengthen. */
  rerun(turn) {
    const before = this.turns.slice(0, this.turns.indexOf(turn)).slice(-REMEMBERED_TURNS);
    this.#wait(turn);
    this.#run(turn, { today: turn.today, previous: before.map((each) => each.question) });
  }

  retry(turn) {
    if (turn.asked_at) return this.rerun(turn);
    this.turns.splice(this.turns.indexOf(turn), 1);
    this.ask(turn.question, turn.area);
  }

  /** Closing the stream makes the server cancel the query or the model call. */
  stop() {
    for (const turn of this.turns) turn.stopper?.abort();
  }

  #wait(turn) {
    turn.set({ state: "waiting", stage: "accepted", text: "", stopper: new AbortController() });
    this.onChange();
  }

  async #run(turn, context) {
    try {
      for await (const [name, data] of events("api/chat", { question: turn.question, area: turn.area, ...context }, turn.stopper.signal)) {
        if (name === "answer") return turn.set({ state: "done", answer: data, id: turn.id ?? data.id });
        turn.set({ stage: data.stage, text: data.stage === "text" ? `${turn.text} ${data.detail}`.trim() : turn.text });
      }
      throw unreachable();
    } catch (error) {
      if (error.name !== "AbortError" && !(error instanceof ApiError)) reportError(error);
      turn.set({ state: error.name === "AbortError" ? "stopped" : "failed", error });
    } finally {
      this.onChange();
    }
  }
}

/** `crypto.randomUUID` exists only over HTTPS. */
function randomId() {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}
