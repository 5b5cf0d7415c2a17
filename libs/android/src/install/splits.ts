import { DeviceFault } from '#engine';
import type { Link } from '../adb/link.ts';
import { sh } from '../adb/quote.ts';
import { parseDensity } from '../commands/windows.ts';

/** What decides which splits a device needs. */
interface Configuration {
  /** The best first. */
  abis: string[];
  density: number;
  languages: string[];
}

const ABIS = new Set(['armeabi', 'armeabi_v7a', 'arm64_v8a', 'x86', 'x86_64', 'mips', 'mips64', 'riscv64']);
const DENSITIES = new Map(
  Object.entries({ ldpi: 120, mdpi: 160, tvdpi: 213, hdpi: 240, xhdpi: 320, xxhdpi: 480, xxxhdpi: 640 }),
);
/** Texture formats whose names look like languages. */
const TEXTURES = new Set(['atc']);
/** Resources keep the old codes of these languages. */
const OLD_CODES: Record<string, string> = { he: 'iw', id: 'in', yi: 'ji', fil: 'tl' };
/** `config.en` belongs to the base, and `camera.config.en` to the feature `camera`. */
const CONFIG_SPLIT = /^(.*\.)?config\.([^.]+)$/;

export async function configurationOf(link: Link, signal: AbortSignal): Promise<Configuration> {
  const line = sh`echo abis=$(getprop ro.product.cpu.abilist); echo chosen=$(getprop persist.sys.locale),$(settings get system system_locales); echo factory=$(getprop ro.product.locale); wm density`;
  const { stdout } = await link.shell(line, { signal });
  const listed = (name: string): string[] =>
    (new RegExp(`^${name}=(\\S*)`, 'm').exec(stdout)?.[1] ?? '')
      .split(',')
      .filter((item) => item && item !== 'null');
  const chosen = listed('chosen');
  return {
    abis: listed('abis'),
    density: parseDensity(stdout) ?? Infinity,
    languages: (chosen.length > 0 ? chosen : listed('factory')).map(
      (locale) => locale.split(/[-_]/)[0] ?? '',
    ),
  };
}

/** The base, every feature, and of each one's configuration splits, those for this device. */
export function chooseSplits<Apk extends { name: string }>(apks: Apk[], device: Configuration): Apk[] {
  const named = apks.map((apk) => {
    const [, module = '', target = ''] = CONFIG_SPLIT.exec(apk.name) ?? [];
    return { apk, module, target };
  });
  const offered = new Set(named.map(({ target }) => target).filter((target) => ABIS.has(target)));
  // A process has one ABI, so all modules must agree.
  const abi = device.abis.map((name) => name.replace('-', '_')).find((name) => offered.has(name));
  if (offered.size > 0 && abi === undefined) {
    throw new DeviceFault(
      'refused',
      `The build has native code only for ${[...offered].join(', ')}, and the device runs ${device.abis.join(', ')}`,
    );
  }
  const languages = new Set(device.languages.map((code) => OLD_CODES[code] ?? code));
  // Android scales down from the next above, where there is one.
  const densityOf = (wanted: string): number | undefined => {
    const all = named.flatMap(({ module, target }) => (module === wanted && DENSITIES.get(target)) || []);
    return all.sort((a, b) => a - b).find((dpi) => dpi >= device.density) ?? all.at(-1);
  };
  return named
    .filter(({ module, target }) => {
      if (ABIS.has(target)) return target === abi;
      if (DENSITIES.has(target)) return DENSITIES.get(target) === densityOf(module);
      // What is not understood is installed: a split too many does no harm.
      return (
        !/^[a-z]{2,3}$/.test(target) || TEXTURES.has(target) || languages.has(OLD_CODES[target] ?? target)
      );
    })
    .map(({ apk }) => apk);
}
