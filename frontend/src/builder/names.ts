/** What was typed, as a name that files accept and that is not `taken`. */
export function freeName(wish: string, taken: string[], separator = "_", longest = 48): string {
  const letters = wish.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const words = letters.match(/[a-z0-9]+/g) ?? ["unnamed"];
  // Only an app's name, which has no separator, may start with a digit.
  if (separator && /^\d/.test(words[0] ?? "")) words.unshift("the");
  const stem = words.join(separator).slice(0, longest).replace(/_$/, "");
  let name = stem;
  for (let number = 2; taken.includes(name); number++) name = stem + separator + number;
  return name;
}
