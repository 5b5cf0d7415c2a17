export { type AdbAddress, AdbServer, userAdbAddress } from './adb/adb-server.ts';
export { AndroidDevice } from './android-device.ts';
export type { Apk } from './commands/packages.ts';
export { DeviceScanner } from './device-scanner.ts';
export { type CaseRun, runCase } from './run-case.ts';
