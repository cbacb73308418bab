/** What was typed, as a name that files accept and that is not `taken`. */
export function freeName(wish: string, taken: string[], separator = "_", longest = 48): string {
  const letters = wish.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const words = letters.replace(/^[^a-z]+/, "").match(/[a-z0-9]+/g) ?? ["unnamed"];
  const stem = words.join(separator).slice(0, longest).replace(/_$/, "");
  let name = stem;
  for (let number = 2; taken.includes(name); number++) name = stem + separator + number;
  return name;
}
