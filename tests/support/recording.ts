import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { describeStep, type Step } from '#contracts';
import { type Person, Phone, type PhoneOptions } from '#simulator';
import { attach } from './phones.ts';
import type { Sandbox } from './sandbox.ts';
import { until } from './until.ts';

type Deed = ((person: Person) => unknown) | string;

/** Waits, as a patient person does, until the phone is still and has been read again. */
export async function looked(phone: Phone) {
  await until('a still screen', () => performance.now() > phone.device.display.lastEvent);
  let reads = 0;
  const count = ({ line }: { line: string }) =>
    (reads += line.endsWith('/source') ? 1 : line.includes('uiautomator dump') ? 5 : 0);
  phone.on('command', count);
  await until('the recorder to read the screen', () => reads >= 10).finally(() =>
    phone.off('command', count),
  );
}

/** Starts `tapfarm record flow.yaml` on one phone, with another at hand to replay on. */
export async function recording(
  sandbox: Sandbox,
  args: string[],
  first: Partial<PhoneOptions> = {},
  second: Partial<PhoneOptions> = {},
) {
  const phone = new Phone({ serial: 'first', ...first });
  const other = new Phone({
    serial: 'second',
    width: 720,
    height: 1600,
    apps: first.apps,
    ...second,
  });
  const [serial, otherSerial] = await attach(sandbox, [phone, other]);
  const running = sandbox.start(['record', 'flow.yaml', '--device', serial!, ...args]);
  await running.prints(/Recording on/);
  const text = () => readFileSync(join(sandbox.home, 'flow.yaml'), 'utf8');
  const tell = (line: string) => running.child.stdin!.write(`${line}\n`);
  return {
    phone,
    other,
    running,
    text,
    tell,
    /** The file's steps, each on a line. */
    steps: () => (parse(text()).steps as Step[]).map(describeStep),
    /** Each deed is something done on the phone, or a line typed into the terminal. */
    async does(...deeds: Deed[]) {
      for (const deed of deeds) {
        await (typeof deed === 'string' ? tell(deed) : deed(phone.person));
        await looked(phone);
      }
    },
    done: () => (tell('done'), running.exited),
    replay: (env: Record<string, string> = {}, ...more: string[]) =>
      sandbox.run(['run', '--local', 'flow.yaml', '--device', otherSerial!, '--evidence', '.', ...more], env),
  };
}

export const tap = (place: Parameters<Person['tap']>[0]) => (person: Person) => person.tap(place);
export const type = (text: string) => (person: Person) => person.type(text);
export const navigate = (to: Parameters<Person['navigate']>[0]) => (person: Person) => person.navigate(to);
