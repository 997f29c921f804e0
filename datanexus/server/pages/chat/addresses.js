// The page's addresses. They are fragments, so the questions in a link reach no proxy's or server's log.

export const NEW = "#/";

export function conversationAddress(id) {
  return `#/c/${encodeURIComponent(id)}`;
}

export function askingAddress({ questions, area }) {
  return `#/ask?${new URLSearchParams([...questions.map((question) => ["q", question]), ...(area ? [["area", area]] : [])])}`;
}

/** `{id}` of a saved conversation, or the `{questions, area}` to ask in a new one. */
export function readAddress(hash) {
  const [, id] = /^#\/c\/(.+)/.exec(hash) ?? [];
  const query = new URLSearchParams(/^#\/ask\?(.*)/.exec(hash)?.[1]);
  return { id: id && new URLSearchParams(`id=${id}`).get("id"), questions: query.getAll("q").filter((each) => each.trim()), area: query.get("area") };
}
