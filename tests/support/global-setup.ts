import { attach } from './phones.ts';
import { Sandbox } from './sandbox.ts';

/** Makes what the suites of one run share: a folder, and an adb server with no device. */
export default async function globalSetup() {
  const sandbox = new Sandbox();
  Object.assign(globalThis, { shared: sandbox });
  await attach(sandbox, []);
  process.env.TAPFARM_TEST_SHARED = sandbox.home;
  process.env.TAPFARM_TEST_ADB_PORT = sandbox.env.ANDROID_ADB_SERVER_PORT;
}
