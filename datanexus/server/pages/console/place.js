// The address: `#/view?name=value`.

export function place() {
  const [, name, search] = /^#?\/?([^?]*)\??(.*)$/s.exec(location.hash);
  return { name, query: Object.fromEntries(new URLSearchParams(search)) };
}

export function href(name, query) {
  return query ? `#/${name}?${new URLSearchParams(query)}` : `#/${name}`;
}

export function termHref(term) {
  return href("glossary", { term });
}
