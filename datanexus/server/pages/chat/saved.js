// The user's saved conversations and pins, as last read from the server.
import { api } from "../shell/api.js";

const PAGE = 40;
const MOST = 1000;

export const saved = { conversations: [], pins: [], search: "", limit: PAGE, onChange() {} };

let readings = 0;

export async function refresh() {
  const reading = ++readings;
  const [conversations, pins] = await Promise.all([api.get("api/conversations", { search: saved.search, limit: saved.limit }), api.get("api/pins")]);
  if (reading === readings) Object.assign(saved, { conversations, pins }).onChange();
}

export function hasOlder() {
  return saved.conversations.length >= saved.limit && saved.limit < MOST;
}

export function showOlder() {
  saved.limit += PAGE;
  return refresh();
}

export function keepConversation(id, title) {
  return api.put(`api/conversations/${encodeURIComponent(id)}`, { title }).then(refresh);
}

export function dropConversation(id) {
  return api.delete(`api/conversations/${encodeURIComponent(id)}`).then(refresh);
}

export async function pin(answer) {
  const made = await api.post("api/pins", { answer });
  await refresh();
  return made;
}

export function unpin(id) {
  return api.delete(`api/pins/${id}`).then(refresh);
}
