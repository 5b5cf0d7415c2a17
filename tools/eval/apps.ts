import { join } from 'node:path';
import { type App, loadApp, parseApp, settingsApp, shopApp } from '#simulator';

export const SHOP = shopApp.package;
export const SETTINGS = settingsApp.package;
export const NOTES = 'com.example.notes';
export const HOUSE = 'com.example.house';
export const BANK = 'com.example.bank';
export const MESSAGES = 'com.example.messages';
export const TAKEAWAY = 'com.example.takeaway';

const own = ['notes', 'house', 'bank', 'messages', 'takeaway'].map((name) =>
  loadApp(join(import.meta.dirname, 'apps', `${name}.yaml`)),
);
const APPS: App[] = [shopApp, settingsApp, ...(await Promise.all(own))];

/** A change to an app, made in its JSON. */
export interface Flaw {
  app: string;
  from: string;
  to: string;
}

/** Every phone has them all, so that finding the app is part of each task. */
export function appsWith(flaws: Flaw[] = []): App[] {
  return APPS.map((app) => flaws.filter((flaw) => flaw.app === app.package).reduce(flawed, app));
}

function flawed(app: App, { from, to }: Flaw): App {
  const parts = JSON.stringify(app).split(from);
  if (parts.length !== 2) throw new Error(`${app.label} has ${from} ${parts.length - 1} times, and not once`);
  return parseApp(JSON.parse(parts.join(to)));
}
