import { zipSync } from 'fflate';
import { launcherActivity, permissionsOf, type App } from '../app/schema.ts';
import { compileXml } from './binary-xml.ts';

export const APP_ASSET = 'assets/tapfarm-app.json';

export interface ApkOptions {
  app: App;
  versionCode: number;
  versionName?: string;
  minSdk?: number;
  /** Installs only with `-t`, like a build from Android Studio's Run button. */
  testOnly?: boolean;
}

/** Packs an app as an APK that a simulated phone can install. Equal input gives equal bytes. */
export function buildApk(options: ApkOptions): Buffer {
  const { app, versionCode, versionName = `${versionCode}.0`, minSdk = 24, testOnly = false } = options;
  const filter = [
    { name: 'action', attributes: { name: 'android.intent.action.MAIN' } },
    { name: 'category', attributes: { name: 'android.intent.category.LAUNCHER' } },
  ];
  const activity = {
    name: 'activity',
    attributes: { name: launcherActivity(app), exported: true },
    children: [{ name: 'intent-filter', children: filter }],
  };
  const manifest = compileXml({
    name: 'manifest',
    attributes: { versionCode, versionName, package: app.package },
    children: [
      { name: 'uses-sdk', attributes: { minSdkVersion: minSdk, targetSdkVersion: 34 } },
      ...permissionsOf(app).map((name) => ({ name: 'uses-permission', attributes: { name } })),
      { name: 'application', attributes: { label: app.label, testOnly }, children: [activity] },
    ],
  });
  const files = { 'AndroidManifest.xml': manifest, [APP_ASSET]: Buffer.from(JSON.stringify(app)) };
  return Buffer.from(zipSync(files, { mtime: '2020-01-01T12:00:00' }));
}
