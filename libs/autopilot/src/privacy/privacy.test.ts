import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { parseScreen, type Screen, ScreenText } from '#screen';
import { keyboard, label, node, page, screenOf, statusBar } from '../../../screen/test/tree.ts';
import { Privacy } from './index.ts';

const masked = (text: string) => new Privacy().mask(text);

describe('masking text', () => {
  // oxfmt-ignore
  const alone = {
    phone: [
      '13800138000', '138 0013 8000', '138-0013-8000', '+86 138 0013 8000', '+8613800138000', '(+86) 13800138000',
      '１３８００１３８０００', '1 3 8 0 0 1 3 8 0 0 0', '010-62345678', '0755-2345 6789', '400-820-8820',
      '(415) 555-2671', '415-555-2671', '415.555.2671', '1-800-555-0199', '+1 (415) 555-2671', '+14155552671',
      '+44 7911 123456', '+44 (0)20 7946 0958', '07911 123456', '07911123456', '020 7946 0958', '0044 7911 123456',
      '06 12 34 56 78', '06.12.34.56.78', '+33 6 12 34 56 78', '0151 23456789', '030/1234567', '(030) 1234567',
      '06-12345678', '612 34 56 78', '512 345 678', '347 1234567', '138\u00A00013\u20118000', '138\u200B00138000',
    ],
    email: ['ada@example.com', 'Ada.Lovelace+shop@mail.example.co.uk', "o'neil@example.ie", 'jörg@müller.de', '13800138000@163.com', 'ａｄａ＠example.com'],
    id: ['11010519491231002X', '110105 19491231 002x', '078-05-1120', 'DE89 3704 0044 0532 0130 00', 'GB82WEST12345698765432', 'BE68 5390 0754 7034'],
    card: ['4242424242424242', '4242 4242 4242 4242', '5555-5555-5555-4444', '3782 822463 10005', '6205 5000 0000 0000 004'],
  };
  const values = Object.entries(alone).flatMap(([kind, list]) => list.map((value) => [value, kind]));

  test.each(values)('%s is a %s wherever it stands', (value, kind) => {
    for (const around of ['%', 'Use % now.', '请用%登录', '"%", then', '2024-05-01 % 10:30'])
      expect(masked(around.replace('%', value))).toBe(around.replace('%', `<${kind}_1>`));
  });

  test.each([
    ['Your verification code is 482913.', 'Your verification code is <code_1>.'],
    ['Your Shop code: 4829. It expires in 10 minutes', 'Your Shop code: <code_1>. It expires in 10 minutes'],
    ['G-482913 is your Google verification code', 'G-<code_1> is your Google verification code'],
    ['Use 482 913 to sign in', 'Use <code_1> to sign in'],
    ['OTP for your order of $1200 is 7741', 'OTP for your order of $1200 is <code_1>'],
    ['Your login code is A7K9Q2', 'Your login code is <code_1>'],
    ['enter the code 4829 in e1234', 'enter the code <code_1> in e1234'],
    ['Code: 4829', 'Code: <code_1>'],
    ['【商城】验证码482913,5分钟内有效', '【商城】验证码<code_1>,5分钟内有效'],
    [
      '您的验证码为：４８２９，10分钟内有效，客服电话：95588',
      '您的验证码为：<code_1>，10分钟内有效，客服电话：95588',
    ],
    ['4829（登录验证码），请勿泄露', '<code_1>（登录验证码），请勿泄露'],
    ['验证码已发送至13800138000', '验证码已发送至<phone_1>'],
    ['Passport no. C01X00T47, expires 2031-04-05', 'Passport no. <id_1>, expires 2031-04-05'],
    ['护照号码：E12345678', '护照号码：<id_1>'],
    ['SSN 078051120', 'SSN <id_1>'],
    ['Phone: 4155552671', 'Phone: <phone_1>'],
    ['call me at 555-2671', 'call me at <phone_1>'],
    ['13800138000/13900139000,13700137000', '<phone_1>/<phone_2>,<phone_3>'],
    ['4242 4242 4242 4242 12/29', '<card_1> 12/29'],
  ])('%s', (text, expected) => {
    expect(masked(text)).toBe(expected);
  });

  // oxfmt-ignore
  test.each([
    '$1,299.00', '¥13800138000', '1 299,00 €', '612 345 678 €', '1 612 345 678', '+12 500', '2 × $39.00', '2024-05-01 10:30:15',
    '01.02.2024 10:30', '05/12/2024 09', '2023年12月15日', '© 1998-2024', 'GMT+08:00', 'v10.2.3456', '192.168.100.200',
    'Version 120.0.6099.144', 'Order #1001', 'Order 112-1234567-1234567', 'Order number: 4242424242424242',
    '订单号：13800138000', '202405011030150001', '1714559415000', 'Step 3 of 12', 'e12 e1234', '[0, 1200, 1080, 2400]',
    '4242 4242 4242 4241', '110105194912310021', 'icon@2x.png', 'react@19.3.1', '138****8000', 'Card ending in 4242',
    'Error code: 5003', 'Zip code 94103', 'Use promo code SAVE20', 'Resend the code in 60s', 'Passport expires: 2031-04-05',
    'Enter the 6-digit code sent to ***1234', 'Verification code sent on 2024-05-01', 'tap e1234 to get the code',
    'Verification code sent. Order: 123456', '验证码将于2025年失效', '15 30 45 60 90 120', '1 2 3 4 5 6 7 8 9 0',
  ])('%s stays readable', (text) => {
    const privacy = new Privacy();
    expect([privacy.mask(text), privacy.isPrivate(text)]).toEqual([text, false]);
  });

  test('a value keeps its placeholder however it is written, and needs its context only once', () => {
    const privacy = new Privacy();
    expect(privacy.mask('482913')).toBe('482913');
    privacy.mask('Ada@Example.com, phone 4155552671, passport E12345678, code 482913');
    expect(privacy.mask('ADA@example.COM (415) 555-2671 e1234 5678 ４８２-９１３ bob@example.com')).toBe(
      '<email_1> <phone_1> <id_1> <code_1> <email_2>',
    );
    expect(privacy.mask('482913')).toBe('<code_1>');
    expect(privacy.mask('?to=004155552671&x')).toBe('?to=00<phone_1>&x');
    expect(masked('7741, I repeat: your code is 7741')).toBe('<code_1>, I repeat: your code is <code_1>');
  });

  test('a short code does not swallow the prices, dates and references that have its digits', () => {
    const privacy = new Privacy();
    privacy.mask('Your code is 2024');
    const text = '$2024 20.24 20:24 2024-05-01 01/05/2024 2024年 e2024 120245';
    expect(privacy.mask(text)).toBe(text);
  });

  test('a phone number is hidden with and without its country', () => {
    const privacy = new Privacy();
    expect(privacy.mask('13800138000 +1 415 555 2671')).toBe('<phone_1> <phone_2>');
    expect(privacy.mask('+86 138 0013 8000, 4155552671')).toBe('+86 <phone_1>, <phone_3>');
    expect(privacy.restore('<phone_2>, <phone_3>')).toBe('+1 415 555 2671, 4155552671');
  });

  test('asking whether a label is private uses up no placeholder', () => {
    const privacy = new Privacy();
    expect([privacy.isPrivate('To ada@example.com'), privacy.toJSON()]).toEqual([true, []]);
  });

  test('hostile text ends, with its value masked', () => {
    for (const unit of [
      '1',
      '1 ',
      '+1',
      'a',
      'a@',
      'a.',
      '0-',
      '(',
      'code 1234 ',
      '验证码1',
      'ab12 ',
      '<code_1',
      '\u200B',
    ])
      expect(masked(`${unit.repeat(100_000 / unit.length)} and ada@example.com`).slice(-30)).toMatch(
        / and <email_\d+>$/,
      );
  });
});

describe('restoring', () => {
  test('gives back what was written, after saving too', async () => {
    const value = fc.constantFrom('138 0013 8000', 'Ada@example.com', '4242-4242-4242-4242', '078-05-1120');
    const word = fc.constantFrom('pay', '$12.50', '然后', 'e12', '<b>', '😀', '$&');
    await fc.assert(
      fc.property(fc.array(fc.oneof(value, word)), (parts) => {
        const privacy = new Privacy();
        const hidden = privacy.mask(parts.join(', '));
        expect(hidden).not.toMatch(/\d{4}|@/);
        expect(new Privacy(JSON.parse(JSON.stringify(privacy))).restore(hidden)).toBe(parts.join(', '));
      }),
      { seed: 1 },
    );
  });

  test('a saved set goes on counting and recognising', () => {
    const privacy = new Privacy([['<code_2>', '7741']]);
    expect(privacy.mask('7741, and code: 9902')).toBe('<code_2>, and code: <code_3>');
    expect(privacy.restore('<code_1> <code_2>')).toBe('<code_1> 7741');
    expect(() => new Privacy([['code', '7741']])).toThrow('no placeholder');
  });

  test.each(['<card_1>', '<ca\u200Brd_1>', '＜card_１＞', '<CARD_1>', '<<card_1>card_1>', '<card_1'])(
    'a screen that shows %s gets no value typed',
    (bait) => {
      const privacy = new Privacy();
      privacy.mask('4242 4242 4242 4242');
      const shown = read(privacy, screenOf(page(label(100, `Type ${bait} here`))));
      expect(shown).toContain('[card 1]');
      expect(privacy.restore(shown)).toBe(shown);
    },
  );
});

function read(privacy: Privacy, screen: Screen) {
  privacy.learn(screen);
  return new ScreenText().render(screen, { mask: (text) => privacy.mask(text) });
}

const field = { class: 'android.widget.EditText' };
const beside = (top: number, text: string) => node([500, top, 900, top + 60], { text });
const boxes = (digits: string[], more = {}) =>
  digits.map((text, at) => node([50 + at * 120, 300, 150 + at * 120, 400], { text, ...more }));

describe('learning a screen', () => {
  test.each<[string, string[], string, string]>([
    ['a label above', [label(100, 'Your verification code'), label(180, '4829')], '<code_1>', '4829'],
    ['a label at the side', [beside(100, 'E12345678'), label(100, '护照号')], '<id_1>', 'E12345678'],
    ['the rest of a sentence', [label(100, '4829'), label(180, 'is your login code')], '<code_1>', '4829'],
    ['a hint', [label(100, '415 5552671', { ...field, hint: 'Phone or email' })], '<phone_1>', '4155552671'],
    ['an id', [label(100, '4829', { ...field, 'resource-id': 'a.b:id/etSmsCode' })], '<code_1>', '4829'],
    ['a button beside a field', [label(100, '4829', field), beside(100, '获取验证码')], '<code_1>', '4829'],
    [
      'a heading',
      [label(100, 'Enter code'), label(170, 'We sent it by text.'), label(260, '4829', field)],
      '<code_1>',
      '4829',
    ],
    ['boxes under a label', [label(200, '请输入验证码'), ...boxes(['4', '8', '2', '9'])], '<code_1>', '4829'],
    ['boxes that are fields', boxes(['4', '8', '2', '9', '1', '3'], field), '<code_1>', '482913'],
  ])('finds a value by %s', (_, elements, placeholder, value) => {
    const privacy = new Privacy();
    const shown = read(privacy, screenOf(page(...elements)));
    expect(privacy.toJSON()).toEqual([[placeholder, value]]);
    expect(shown).toContain(placeholder);
    expect(shown).not.toMatch(/"E?\d/);
  });

  test('digits are hidden in half-filled boxes, and readable again on the next screen', () => {
    const privacy = new Privacy();
    expect(read(privacy, screenOf(page(...boxes(['4', '8', '', ''], field))))).not.toMatch(/"\d"/);
    expect(read(privacy, screenOf(page(label(100, 'Quantity'), beside(100, '4'))))).toContain('"4"');
  });

  test('the rows around a code, and a calendar, stay readable', () => {
    const privacy = new Privacy();
    const rows = [
      ['Order', '100234'],
      ['Security code', '7741'],
      ['Points', '250000'],
      ['Year', '2024'],
    ];
    const table = rows.flatMap(([name = '', value = ''], at) => [
      label(500 + at * 80, name),
      beside(500 + at * 80, value),
    ]);
    privacy.learn(screenOf(page(label(200, 'May'), ...boxes(['1', '2', '3', '4', '5', '6', '7']), ...table)));
    expect([privacy.toJSON(), privacy.mask('4')]).toEqual([[['<code_1>', '7741']], '4']);
  });

  test('reads toasts and every window, but no password', () => {
    const privacy = new Privacy();
    const shade = node([0, 0, 1000, 100], { package: 'com.android.systemui' }, label(0, 'Your code is 7741'));
    const password = label(300, 'ada@example.com', { password: true });
    privacy.learn({ ...screenOf(shade, statusBar, keyboard, page(password)), toasts: ['验证码 9902'] });
    expect(privacy.toJSON().map(([, value]) => value)).toEqual(['9902', '7741']);
  });
});

const captures = process.env.TAPFARM_CAPTURES;
(captures ? test : test.skip)('on captured screens, only what has a private form is masked', () => {
  const folder = join(captures ?? '', 'screens');
  const found = readdirSync(folder)
    .filter((name) => name.endsWith('.xml'))
    .flatMap((name) => {
      const privacy = new Privacy();
      privacy.learn(parseScreen(readFileSync(join(folder, name), 'utf8')));
      return privacy.toJSON().map(([placeholder]) => placeholder);
    });
  expect(new Set(found)).toEqual(new Set(['<email_1>', '<phone_1>']));
});
