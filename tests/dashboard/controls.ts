// What the tests of every view do to a page.
import { readFile } from 'node:fs/promises';
import { test } from '@jest/globals';
import type { Locator, Page } from 'playwright-core';
import { browserPath } from '../support/browser.ts';
import { until } from '../support/until.ts';
import { closeVisitors } from './visitor.ts';

/** A test whose pages are closed at its end, since an open one goes on asking the farm. */
export function inBrowser(name: string, body: () => Promise<void>, timeoutMs?: number) {
  (browserPath ? test : test.skip)(name, () => body().finally(closeVisitors), timeoutMs);
}

export const button = (within: Page | Locator, name: string) =>
  within.getByRole('button', { name, exact: true });
export const press = (within: Page | Locator, name: string) => button(within, name).click();

export async function pick(page: Page, label: string, option: string) {
  await page.getByRole('combobox', { name: label, exact: true }).click();
  await page.getByRole('option', { name: option }).click();
}

/** An element may still hold what it held before the last click, so these wait for what is wanted. */
export const says = (element: Locator, text: string) =>
  until(`${String(element)} to say ${text}`, async () => (await element.innerText()).includes(text));
export const numbers = (elements: Locator, count: number) =>
  until(`${count} of ${String(elements)}`, async () => (await elements.count()) === count);

/** The editor may put its own selection back in the middle of a `fill`, which then adds to the old text. */
export const rewrite = (editor: Locator, text: string) =>
  until('the editor to hold the text', async () => {
    await editor.press('ControlOrMeta+a');
    await editor.page().keyboard.insertText(text);
    return (await editor.locator('.cm-line').allTextContents()).join('\n') === text;
  });

/** The file that a click on this gives. */
export async function download(control: Locator) {
  const [file] = await Promise.all([control.page().waitForEvent('download'), control.click()]);
  const bytes = await readFile(await file.path());
  return { name: file.suggestedFilename(), bytes, text: bytes.toString() };
}

export const turnTab = (page: Page, state: 'hidden' | 'visible') =>
  page.evaluate(`Object.defineProperty(document, 'visibilityState', { value: '${state}', configurable: true });
    document.dispatchEvent(new Event('visibilitychange'))`);
