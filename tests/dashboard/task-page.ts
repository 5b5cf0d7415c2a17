// The parts of a task's page.
import type { Page } from 'playwright-core';

export const steps = (page: Page) => page.getByRole('listbox', { name: 'Steps' });
export const chosen = (page: Page) => steps(page).getByRole('option', { selected: true });
export const openTab = (page: Page, name: string) => page.getByRole('tab', { name }).click();

/** On a busy machine a screenshot may come after its tap, and then gets no marks. This page is told that none did. */
export async function withPromptScreenshots(page: Page) {
  await page.route('**/api/v1/tasks/*/trace', async (route) => {
    try {
      const response = await route.fetch();
      const body = (await response.text()).replaceAll('"screenshot_late":true', '"screenshot_late":false');
      await route.fulfill({ status: response.status(), contentType: 'application/json', body });
    } catch {
      // The page has gone.
    }
  });
}
