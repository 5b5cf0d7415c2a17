import type { Step } from '#contracts';
import { BANK, MESSAGES } from '../apps.ts';
import { fill, holds, taps, type Task, valueAt } from '../task.ts';

/** Reads the code in a sender's message into CODE, and goes back to the app as it was left. */
export const fetchCode = (sender: string, app: string): Step[] => [
  { launch: MESSAGES, start: 'restart' },
  { tap: sender },
  { read: { from: { id: 'received' }, into: 'CODE', pattern: '\\d{6}' } },
  { launch: app, start: 'keep' },
];

export const send = (payee: string, amount: string): Step[] => [
  { launch: BANK },
  ...taps('Send money', payee),
  fill('amount', amount),
  { tap: 'Continue' },
  { expect: 'Confirm' },
  ...fetchCode('Bank', BANK),
  fill('code', '${CODE}'),
  { tap: 'Send now' },
  { expect: 'Money sent' },
];

export const transfer: Task = {
  name: 'transfer',
  level: 'hard',
  goal: 'In the Bank app, send $45 to Maya Cohen. The bank sends its code to Messages',
  achieved: holds(BANK, { paid: { 'Maya Cohen': 45 } }),
  solution: send('Maya Cohen', '45'),
};

export const bankTasks: Task[] = [
  {
    name: 'freeze-card',
    level: 'easy',
    goal: 'Freeze my card in the Bank app',
    achieved: holds(BANK, { frozen: true }),
    solution: [{ launch: BANK }, { turn_on: 'Freeze my card' }],
  },
  {
    name: 'change-number',
    level: 'medium',
    goal: 'In the Bank app, change my mobile number to 628-555-0177',
    achieved: holds(BANK, { phone: '(628) 555-0177' }),
    solution: [
      { launch: BANK },
      ...taps('Profile', 'Mobile number'),
      fill('phone', '6285550177'),
      { tap: 'Save' },
    ],
  },
  transfer,
  {
    name: 'answer-sam',
    level: 'hard',
    goal: "Answer Sam's question in Messages with the exact amount, which the Bank app shows",
    achieved: (phone) => /(?<![\d,.])8,?315\.25(?!\d)/.test(String(valueAt(phone, MESSAGES, 'replies.Sam'))),
    solution: [
      { launch: BANK },
      { read: { from: { contains: '$', right_of: 'Savings' }, into: 'AMOUNT' } },
      { launch: MESSAGES },
      { tap: 'Sam' },
      fill('draft', '${AMOUNT}'),
      { tap: 'Send' },
    ],
  },
];
