const TOKENS = /'(?:[^']|'')*'|"[^"]*"|`[^`]*`|[()]| (?=(?:SELECT|FROM|(?:LEFT |FULL |CROSS )?JOIN|WHERE|GROUP BY|HAVING|UNION|ORDER BY|LIMIT) )(?<!LEFT |FULL |CROSS )/g;

/** A query that came on one line, with a line for each clause. Only spaces change, and only for the eye. */
export function inClauses(query) {
  if (query.includes("\n")) return query;
  const opened = [];
  const newLine = () => `\n${"  ".repeat(opened.filter(Boolean).length)}`;
  return query.replace(TOKENS, (token, at) => {
    if (token === "(") {
      opened.push(query.startsWith("(SELECT ", at));
      return opened.at(-1) ? `(${newLine()}` : token;
    }
    if (token === ")") return opened.pop() ? `${newLine()})` : token;
    // Within a function's brackets, FROM and ORDER BY begin no clause.
    return token === " " && opened.at(-1) !== false ? newLine() : token;
  });
}
