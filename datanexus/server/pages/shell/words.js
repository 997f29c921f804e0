// The pages' wording: words/LANGUAGE/TOPIC.json, with the same keys in each language.

const catalogues = {};

export let language = localStorage.language ?? (navigator.language.startsWith("ko") ? "ko" : "en");

export async function loadWords(topics, wanted = language) {
  const read = async (topic) => [topic, await (await fetch(`static/words/${wanted}/${topic}.json`)).json()];
  Object.assign(catalogues, Object.fromEntries(await Promise.all(topics.map(read))));
  document.documentElement.lang = language = wanted;
}

export async function switchLanguage() {
  await loadWords(Object.keys(catalogues), language === "ko" ? "en" : "ko");
  localStorage.language = language;
}

/** `t("answer.rows", {count})`. Where `count` is 1, the key's `_one` form is used if there is one. */
export function t(name, params = {}) {
  const [topic, key] = name.split(".");
  const text = (params.count === 1 && catalogues[topic][`${key}_one`]) || catalogues[topic][key];
  return text.replace(/\{(\w+)\}/g, (_, param) => params[param].toLocaleString(language));
}

/** The server's times are UTC and name no zone. */
export function moment(stamp) {
  return new Date(/Z$|[+-]\d\d:\d\d$/.test(stamp) ? stamp : `${stamp}Z`);
}

export function when(stamp) {
  return moment(stamp).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });
}
