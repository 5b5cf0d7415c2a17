/** Few enough rows that the embedded database is soon free for others. */
export const SLICE = 200;

export function slices<Item>(items: Item[], size: number = SLICE): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) =>
    items.slice(at * size, (at + 1) * size),
  );
}
