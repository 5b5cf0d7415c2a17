import { DeviceFault, type Screenshot } from '#engine';
import type { Link } from '../adb/link.ts';
import { sh } from '../adb/quote.ts';

const PNG_START = Buffer.from([0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a]);
const LONGEST_SIDE = 1200;

export async function screencap(link: Link, signal: AbortSignal): Promise<Screenshot> {
  const takenAt = new Date();
  const [output, { default: sharp }] = await Promise.all([
    link.exec(sh`screencap -p 2>/dev/null`, { signal }),
    // Loaded here, since a farm of emulators may never need it.
    import('sharp'),
  ]);
  // A foldable prints a warning before the image.
  const start = output.indexOf(PNG_START);
  if (start < 0 || !output.subarray(-16).includes('IEND')) {
    throw new DeviceFault('unreadable', 'screencap gave no whole image');
  }
  const jpeg = await sharp(output.subarray(start))
    .resize(LONGEST_SIDE, LONGEST_SIDE, { fit: 'inside', withoutEnlargement: true })
    .jpeg({ quality: 70 })
    .toBuffer();
  return { jpeg, takenAt };
}
