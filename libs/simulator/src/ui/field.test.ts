import { afterEach, expect, test } from '@jest/globals';
import { closeBenches } from '../../test/bench.ts';
import { running } from '../../test/small-app.ts';

afterEach(closeBenches);

const field = (keys: object) => running([{ type: 'field', id: 'note', bind: 'note', ...keys }]);

test('a field that refuses set-text takes keys and a paste', async () => {
  const { fill, call, shell, state } = await field({ set_text: 'refuse' });
  expect(await fill('note', 'x')).toMatchObject({ status: 400, value: { error: 'invalid element state' } });
  await call('POST', '/appium/device/set_clipboard', { content: Buffer.from('é').toString('base64') });
  await shell('input text ab; input keyevent PASTE');
  const { ELEMENT } = (await call('GET', '/element/active')).value;
  expect((await call('POST', `/element/${ELEMENT}/clear`, {})).status).toBe(200);
  expect(state().note).toBe('abé');
});

test('set-text is cut short without a word, and keys are not', async () => {
  const { fill, shell, state, find } = await field({ set_text: 5 });
  expect((await fill('note', 'first+a@b.c')).status).toBe(200);
  expect(state().note).toBe('first');
  expect(await find('note')).not.toHaveProperty('max-text-length');
  await shell('input text +a@b.c');
  expect(state().note).toBe('first+a@b.c');
});

test.each([
  ['swap', 'Farnce'],
  ['drop', 'Frnce'],
])('a burst of keys can %s letters, while single ones arrive', async (burst, spoiled) => {
  const { tap, shell, state } = await field({ burst });
  await tap('note');
  await shell('input text France; for c in F r a n c e; do input text $c; done');
  expect(state().note).toBe(`${spoiled}France`);
});

test('a field submits itself and clears at its length', async () => {
  const { fill, shell, state } = await field({ submit_at: 4, on_submit: [{ set: { sent: '{{note}}' } }] });
  await fill('note', '1234');
  expect(state()).toEqual({ note: '', sent: '1234' });
  await shell('input text 56789');
  expect(state()).toEqual({ note: '9', sent: '5678' });
});

test.each([
  [undefined, 'ab\\n'],
  ['Note', 'b\\n'],
])('appending with the hint %s gives %s, and presses Enter', async (hint, sent) => {
  const { fill, call, state } = await field({ hint, on_submit: [{ set: { sent: '{{note}}' } }] });
  await fill('note', 'a');
  await call('POST', '/keys', { text: 'b\\n' });
  expect(state().sent).toBe(sent);
});
