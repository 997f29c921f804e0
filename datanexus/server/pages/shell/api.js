// The HTTP interface. Paths are relative, so that a page also works under a tenant's prefix.
import { h } from "./dom.js";
import { language, t } from "./words.js";

export class ApiError extends Error {
  constructor(status, { code, message, problems = [] }) {
    super(message);
    Object.assign(this, { status, code, problems });
  }
}

export const session = { me: null, onEnd() {} };

export const api = {
  get: (path, query, options) => json("GET", path, { query, ...options }),
  post: (path, body, options) => json("POST", path, { body, ...options }),
  put: (path, body, options) => json("PUT", path, { body, ...options }),
  patch: (path, body, options) => json("PATCH", path, { body, ...options }),
  delete: (path, query, options) => json("DELETE", path, { query, ...options }),
};

/** Saves a response as a file. With a `body` it is a POST. */
export async function download(path, name, options = {}) {
  const response = await request(options.body ? "POST" : "GET", path, options);
  const href = URL.createObjectURL(await response.blob().catch(rethrow));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Yields `[name, data]` for each server-sent event, and throws at an `error` event. */
export async function* events(path, body, signal) {
  const response = await request("POST", path, { body, signal, headers: { Accept: "text/event-stream" } });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  for (let chunk; !(chunk = await reader.read().catch(rethrow)).done; ) {
    const blocks = (unread + chunk.value).split("\n\n");
    unread = blocks.pop();
    for (const [, name, data] of blocks.map((block) => /^event: (\w+)\ndata: (.*)$/s.exec(block)).filter(Boolean)) {
      if (name === "error") throw new ApiError(response.status, JSON.parse(data).error);
      yield [name, parse(data)];
    }
  }
}

export function unreachable(status = 0) {
  return new ApiError(status, { code: "unreachable", message: t("shell.unreachable") });
}

async function json(method, path, options) {
  const text = await (await request(method, path, options)).text().catch(rethrow);
  return text ? parse(text) : null;
}

/** A whole number too long for a double, such as a 19-digit key, keeps its digits as text. */
function parse(text) {
  if (!/\d{16}/.test(text)) return JSON.parse(text);
  const rounded = (value, source) => !Number.isSafeInteger(value) && /^-?\d+$/.test(source);
  return JSON.parse(text, (_, value, { source } = {}) => (rounded(value, source) ? source : value));
}

async function request(method, path, { query = {}, body, signal, headers } = {}) {
  const pairs = Object.entries(query).flatMap(([name, values]) => [values ?? []].flat().map((value) => [name, value]));
  const plain = body !== undefined && !(body instanceof FormData || body instanceof Blob);
  const response = await fetch(pairs.length ? `${path}?${new URLSearchParams(pairs)}` : path, {
    method,
    signal,
    body: plain ? JSON.stringify(body) : body,
    headers: {
      "Accept-Language": language,
      ...(plain && { "Content-Type": "application/json" }),
      ...(session.me && { "X-CSRF-Token": session.me.csrf_token }),
      ...headers,
    },
  }).catch(rethrow);
  if (response.ok) return response;
  if (response.status === 401 && session.me) session.onEnd();
  // A proxy's own error page is not JSON.
  const { error } = await response.json().catch(() => ({}));
  throw error ? new ApiError(response.status, error) : unreachable(response.status);
}

function rethrow(error) {
  throw error.name === "AbortError" ? error : unreachable();
}
