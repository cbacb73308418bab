/** Parse JSON that a user typed. A browser would round a number past 2^53 unseen. */
export function exactJson(text: string): unknown {
  return JSON.parse(text, (_, value) => {
    if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) {
      throw new Error(
        "A number in it is too large for a browser to keep exact. Write it in quotes.",
      );
    }
    return value;
  });
}
