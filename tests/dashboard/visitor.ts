// Someone in a real Chromium, in front of a real farm.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import type { Browser, BrowserContext, Page } from 'playwright-core';
import { launchBrowser, watchedPage } from '../support/browser.ts';
import { ADMIN_TOKEN, type TestFarm } from '../support/farm.ts';
import type { Sandbox } from '../support/sandbox.ts';

/** Runs a script and breaks the layout if it is ever taken for markup. */
export const MARKUP = '<img src=x onerror="document.title=1"><b>Bold</b>';

/** Colours fade from one theme to the other, and axe would measure them half way. */
const AT_REST = `Promise.allSettled(
  document.getAnimations().filter((each) => each instanceof CSSTransition).map((each) => each.finished),
).then(() => true)`;

const browsers = new WeakMap<Sandbox, Promise<Browser>>();
const contexts: BrowserContext[] = [];

export async function closeVisitors() {
  await Promise.all(contexts.splice(0).map((context) => context.close()));
}

/** With no token, the visitor is not signed in. */
export async function visitor(sandbox: Sandbox, farm: TestFarm, token: string | null = ADMIN_TOKEN) {
  if (!browsers.has(sandbox)) browsers.set(sandbox, launchBrowser(sandbox));
  const context = await (
    await browsers.get(sandbox)!
  ).newContext({
    baseURL: farm.url,
    viewport: { width: 1440, height: 900 },
    locale: 'en-GB',
    reducedMotion: 'reduce',
  });
  contexts.push(context);
  const { page, errors } = await watchedPage(context);
  page.on('request', (request) => {
    if (/^(?:http|ws)/.test(request.url()) && new URL(request.url()).host !== new URL(farm.url).host)
      errors.push(`It left the farm for ${request.url()}`);
  });
  if (token !== null)
    await context.request.post('/api/v1/sign-in', { data: { code: token }, failOnStatusCode: true });

  /** What is wrong with the view as it stands: in both themes, and at a phone's width. */
  async function faults(name: string) {
    await page.locator('[data-loading][role=status]').first().waitFor({ state: 'detached' });
    const found: string[] = [];
    for (const colorScheme of ['dark', 'light'] as const) {
      await page.emulateMedia({ colorScheme });
      await page.locator(`html[data-mantine-color-scheme=${colorScheme}]`).waitFor({ state: 'attached' });
      await page.evaluate(AT_REST);
      const axe = await axeOn(page);
      const { violations } = await (colorScheme === 'dark' ? axe.withRules('color-contrast') : axe).analyze();
      for (const { id, impact, nodes } of violations)
        if (impact === 'serious' || impact === 'critical')
          found.push(`${colorScheme}, ${id}: ${nodes[0]!.html.slice(0, 200)} ${nodes[0]!.failureSummary}`);
      await keep(page, `${name}-${colorScheme}`);
    }
    await page.setViewportSize({ width: 390, height: 844 });
    // Not waitForFunction, whose second look at a string is an eval, which the page's policy forbids.
    const fits = () => page.evaluate('document.documentElement.scrollWidth <= innerWidth');
    for (let looks = 0; looks < 50 && !(await fits()); looks++) await page.waitForTimeout(200);
    if (!(await fits())) found.push('It is wider than a phone');
    await keep(page, `${name}-narrow`);
    await page.setViewportSize({ width: 1440, height: 900 });
    return [...found, ...errors.splice(0)];
  }
  return { page, faults, close: () => context.close() };
}

/**
 * Loading axe costs more than running it, so a page gets it once. The legacy mode opens no second page for the result,
 * and leaves out only frames of other origins, of which the dashboard has none.
 */
async function axeOn(page: Page) {
  const loaded = await page.evaluate("'axe' in window");
  return new AxeBuilder({ page, axeSource: loaded ? ';' : undefined }).setLegacyMode();
}

async function keep(page: Page, name: string) {
  const folder = process.env.TAPFARM_SCREENSHOTS;
  if (!folder) return;
  mkdirSync(folder, { recursive: true });
  await page.screenshot({ path: join(folder, `${name}.png`), fullPage: true, animations: 'disabled' });
}
