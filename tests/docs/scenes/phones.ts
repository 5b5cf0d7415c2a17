// The pages on screens, and on the simulator.
import { join } from 'node:path';
import { expect } from '@jest/globals';
import { parse } from 'yaml';
import type { Step } from '#contracts';
import { type App, loadApp, parseApp } from '#simulator';
import { button as buttonAt, label, node, page, xmlOf } from '../../../libs/screen/test/tree.ts';
import { ADMIN_TOKEN, SHOP } from '../../support/farm.ts';
import { looked } from '../../support/recording.ts';
import { until } from '../../support/until.ts';
import { app, button, field, text, workbench } from '../../support/workbench.ts';
import { blocksOf } from '../pages.ts';
import type { Scenes } from '../reader.ts';
import { phoneOf } from '../stage.ts';

async function passesIn(simulated: App, steps: Step[]) {
  const bench = await workbench({ apps: [simulated] });
  const { verdict, reason } = await bench
    .run([{ launch: simulated.package }, ...steps])
    .finally(() => bench.close());
  expect(`${verdict}: ${reason}`).toMatch(/^passed/);
}

const FORM = {
  keyboard: 'cover',
  header: [{ type: 'icon', id: 'share', icon: 'add', on_tap: [{}] }],
  body: [
    { type: 'item', text: 'Wi-Fi', subtitle: 'Connected', on_tap: [{}] },
    { type: 'row', children: [text('Terms'), { type: 'checkbox', bind: 'terms' }] },
    field('Name'),
    field('Password', { input: 'password' }),
    { type: 'slider', desc: 'Volume', bind: 'volume', max: 10 },
    button('Pay', {}, { enabled: 'false' }),
    { type: 'spacer', height: 2000 },
  ],
  footer: [button('Help')],
};

export const phones: Scenes = {
  async 'docs/live.md'(reader) {
    const { client, project, stage } = reader;
    const lease = await client.lease({ device: { pool: project }, idle_ms: 3_600_000 });
    await client.drive(lease.id, {
      steps: [{ launch: SHOP }, { tap: 'Browse as guest' }, { expect: 'Cart' }],
    });
    const address = { url: stage.farm.url, token: ADMIN_TOKEN, project };
    reader.on('live.connect', {
      input: `import { FarmClient } from '#client';
        const [client, device_id] = [new FarmClient(${JSON.stringify(address)}), '${lease.device.id}'];
        const console = { log: (type) => type === 'frame' && process.stdout.write(type, () => link.close()) };`,
      prints: /frame/,
    });
    reader.on('"frame"', {
      async run(body) {
        let frame = '';
        const link = client.live.connect({
          onMessage(message) {
            if (message.type === 'frame') frame = message.frame;
          },
        });
        link.watch([{ device_id: lease.device.id, feed: 'full' }]);
        await until('a frame', () => frame).finally(() => link.close());
        return JSON.stringify(await client.drive(lease.id, { ...JSON.parse(body), frame }));
      },
      prints: /"verdict":"passed"/,
      after: () => until('the product', () => stage.phone(project).screen.name === 'product'),
    });
  },

  async 'docs/recording.md'(reader) {
    const phone = phoneOf('emulator-5554', 'default');
    const { person } = phone;
    await reader.leaveFarm(phone);
    reader.swap('PASSWORD=…', 'PASSWORD=correct-horse');
    reader.on('tapfarm record', {
      async converse(running, typed) {
        await running.prints(/Recording on/);
        for (const deed of [
          () => person.tap('Sign in'),
          () => person.tap('email'),
          () => person.type('ann@x.io'),
          () => person.tap('password'),
          () => person.type('correcthorse\n'),
          () => until('the catalogue', () => phone.screen.name === 'catalogue'),
          ...typed.map((line) => () => running.child.stdin!.write(`${line}\n`)),
        ]) {
          await looked(phone);
          await deed();
        }
      },
    });
  },

  'docs/relocation.md'({ sandbox }) {
    const id = (name: string) => ({ 'resource-id': `com.example:id/${name}` });
    sandbox.write('old.xml', xmlOf(page(buttonAt(500, 'Sign in', id('enter')))));
    sandbox.write(
      'new.xml',
      xmlOf(page(buttonAt(500, 'Sign up', id('join')), buttonAt(700, 'Log in', id('enter')))),
    );
  },

  async 'docs/screen-text.md'(reader) {
    const { sandbox } = reader;
    const vars = { terms: true, Name: '', Password: 'hidden', volume: 7 };
    await reader.leaveFarm(
      phoneOf('emulator-5554', 'default', { apps: [app({ FORM }, { package: SHOP, vars })] }),
    );
    sandbox.write('fill.yaml', { app: SHOP, steps: [{ tap: 'Name', input: 'ada' }] });
    await reader.enter('tapfarm run --local fill.yaml');
    // A toast would be gone before a slow machine had looked.
    reader.swap('toast "Saved"', '…');

    const dump = (name: string, ...nodes: string[]) =>
      sandbox.write(name, xmlOf(page(...nodes)).replaceAll('"com.example"', `"${SHOP}"`));
    const name = (value: string) => label(200, value, { class: 'android.widget.EditText', hint: 'Name' });
    const rows = Array.from({ length: 12 }, (_, at) => label(600 + at * 100, `Row ${at}`));
    reader.on('changes:', {
      run() {
        dump('old.xml', name('ada'), label(300, 'Unsaved'), ...rows);
        dump('new.xml', name('Ada'), buttonAt(400, 'Undo'), ...rows);
        return reader.enter('tapfarm inspect new.xml --since old.xml');
      },
    });
    reader.on('left out:', {
      run() {
        dump('list.xml', label(100, 'Red kettle'), label(200, 'Blue kettle'), ...rows);
        return reader.enter('tapfarm inspect list.xml --find kettle --max-elements 1');
      },
    });
  },

  'docs/simulated-apps.md'(reader) {
    const notes = parse(blocksOf('docs/simulated-apps.md')[0]!.code);
    const tried = (part: string, appOf: (value: object) => object, steps: Step[]) =>
      reader.on(part, { run: async (code) => (await passesIn(parseApp(appOf(parse(code))), steps), '') });
    tried('package:', (whole) => whole, [
      { tap: 'Note', input: 'Milk' },
      { tap: 'Save' },
      { expect: 'Notes so far: 1' },
    ]);
    const vars = { tasks: ['Wash', 'Dry'], open: false };
    tried('on_drop:', (body) => ({ ...notes, vars, screens: { edit: { body } } }), [
      { drag: { from: 'Wash', to: 'Dry' }, hold_ms: 600 },
      { expect: { text: 'Wash', below: 'Dry' } },
      { tap: 'Controls' },
    ]);
    tried('permissions:', (keys) => ({ ...notes, ...keys }), [
      { tap: { contains: 'While using' } },
      { open: 'notes://open?text=Milk' },
      { expect: 'Milk' },
    ]);
    reader.on('00.xml', {
      async run(actions) {
        for (const at of [0, 1, 2]) {
          const menu = node([495, 31, 540, 85], { text: 'Menu', clickable: true });
          reader.sandbox.write(`captured/0${at}.xml`, xmlOf(page(menu, label(300, `Screen ${at}`))));
        }
        reader.sandbox.write('captured/actions.json', actions);
        const captured = await loadApp(join(reader.sandbox.home, 'captured'));
        await passesIn(captured, [
          { tap: 'Menu' },
          { expect: 'Screen 1', key: 'back' },
          { expect: 'Screen 2' },
        ]);
        return actions;
      },
    });
  },

  'docs/simulator.md'(reader) {
    reader.on('--phones 3', { prints: /3 simulated phones/ });
  },
};
