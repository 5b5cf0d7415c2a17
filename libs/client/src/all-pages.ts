/** Reads a list that goes oldest first, from after the row with this number to its end. */
export async function allPages<Page extends { next_after: number | null }>(
  start: number,
  read: (paging: { after: number; limit: number }) => Promise<Page>,
): Promise<Page[]> {
  const pages: Page[] = [];
  for (let after: number | null = start; after !== null;) {
    const page: Page = await read({ after, limit: 200 });
    pages.push(page);
    after = page.next_after;
  }
  return pages;
}
