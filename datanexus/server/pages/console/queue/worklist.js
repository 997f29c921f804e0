// One page of the queue. A decision leaves the list at once and is sent in its turn, so no key waits for the server.
import { api } from "../../shell/api.js";
import { recount } from "../navigation.js";

export const PAGE = 100;

/** Closing the page would lose the decisions that are not yet sent. */
const stay = (event) => event.preventDefault();

export class Worklist {
  filter = { decided: false, q: "", offset: 0 };
  items = null;
  total = 0;
  current = null;
  selected = new Set();
  /** What was decided here, latest last: `{items, action, released}`. */
  done = [];
  #sending = Promise.resolve();
  #unsent = 0;
  #turn = 0;

  constructor(kinds, onChange) {
    Object.assign(this, { kinds, onChange });
  }

  get chosen() {
    return this.items.filter((item) => this.selected.has(item.id));
  }

  async load(wanted) {
    const turn = ++this.#turn;
    const { items, total } = await api.get("api/review", { kind: this.kinds, limit: PAGE, ...this.filter });
    if (turn !== this.#turn || this.#unsent) return;
    if (!items.length && this.filter.offset) return this.narrow({ offset: this.filter.offset - PAGE });
    this.total = total;
    this.#show(items, wanted ?? this.current?.id);
  }

  narrow(filter) {
    Object.assign(this.filter, { offset: 0 }, filter);
    this.current = null;
    this.selected.clear();
    return this.load();
  }

  open(item) {
    this.current = item;
    this.onChange();
  }

  move(step) {
    this.open(this.items[this.items.indexOf(this.current) + step] ?? this.current);
  }

  select(items, on) {
    for (const { id } of items) this.selected[on ? "add" : "delete"](id);
    this.onChange();
  }

  /** With `wait`, the items stay until the server has agreed, as a form must still be there to show a refusal. */
  decide(items, decision, { wait = false } = {}) {
    // Oldest first, since a proposed binding may rest on an earlier one.
    const decisions = items.map(({ id }) => ({ item: id, ...decision })).sort((a, b) => a.item - b.item);
    if (!wait) this.#drop(items);
    return this.#send(async () => {
      const { released } = await api.post("api/review/decisions", { decisions });
      this.done.push({ items, action: decision.action, released });
      if (wait) this.#drop(items);
      else this.onChange();
    });
  }

  acceptAll() {
    return this.#send(async () => {
      const { items, released } = await api.post("api/review/bindings");
      if (items.length) this.done.push({ items: items.map((id) => ({ id })), action: "approve", released });
    });
  }

  /** Those items, or the last decision that was made here. */
  undo(given) {
    return this.#send(async () => {
      const ids = (given ?? this.done.at(-1)?.items ?? []).map((item) => item.id);
      if (!ids.length) return;
      this.done = this.done.filter((each) => !each.items.some((item) => ids.includes(item.id)));
      await api.post("api/review/undo", { items: ids });
      return ids[0];
    });
  }

  /** Async, so that its promise is a new one, and a refusal that nobody awaits still reaches the page's toast. */
  async #send(request) {
    this.#unsent++;
    addEventListener("beforeunload", stay);
    this.#turn++;
    const sent = this.#sending.then(request);
    this.#sending = sent
      .catch(() => {})
      .then((wanted) => {
        if (--this.#unsent) return;
        removeEventListener("beforeunload", stay);
        this.load(wanted);
        recount();
      });
    return sent;
  }

  #drop(gone) {
    const ids = new Set(gone.map((item) => item.id));
    const kept = this.items.filter((item) => !ids.has(item.id));
    const next = this.items.slice(this.items.indexOf(this.current)).find((item) => !ids.has(item.id)) ?? kept.at(-1);
    this.total -= this.items.length - kept.length;
    this.#show(kept, next?.id);
  }

  #show(items, id) {
    this.items = items;
    this.current = items.find((item) => item.id === id) ?? items[0] ?? null;
    this.selected = new Set(this.chosen.map((item) => item.id));
    this.onChange();
  }
}
