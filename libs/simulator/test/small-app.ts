import { parseApp, type PhoneOptions } from '../src/index.ts';
import { bench } from './bench.ts';

export const APP = 'com.example.small';

export const smallApp = (body: object[], more: object = {}) =>
  parseApp({ package: APP, label: 'Small', start: 'main', screens: { main: { body } }, ...more });

/** A phone with a one-screen app in front, and the server started. */
export async function running(body: object[], more: object = {}, options: Partial<PhoneOptions> = {}) {
  const phone = await bench({ apps: [smallApp(body, more)], ...options });
  const start = (extra = '') => phone.shell(`am start -W -n ${APP}/.MainActivity ${extra}`);
  await start();
  return { ...phone, ...(await phone.startServer()), start, state: () => phone.phone.state(APP) };
}
