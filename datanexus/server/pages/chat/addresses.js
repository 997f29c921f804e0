// The page's addresses. They are fragments, so the questions in a link reach no proxy's or server's log.

export const NEW = "#/";

export function conversationAddress(id) {
  return `#/c/${encodeURIComponent(id)}`;
}

export function askingAddress(questions) {
  return `#/ask?${new URLSearchParams(questions.map((question) => ["q", question]))}`;
}

/** `{id}` of a saved conversation, or the `{questions}` to ask in a new one. */
export function readAddress(hash) {
  const [, id] = /^#\/c\/(.+)/.exec(hash) ?? [];
  const [, query] = /^#\/ask\?(.*)/.exec(hash) ?? [];
  return { id: id && new URLSearchParams(`id=${id}`).get("id"), questions: new URLSearchParams(query).getAll("q").filter((each) => each.trim()) };
}
