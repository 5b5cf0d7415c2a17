import type { Case, Step } from '#contracts';
import { type App, parseApp } from '#simulator';
import type { Dice } from './dice.ts';

export const COURSE_APP = 'com.example.course';
const BUGS = ['dead button', 'error shown', 'wrong total', 'ambiguous row', 'covered button'] as const;

/** An app full of traps, a case for it, and the only taps that the case may make. */
export interface Course {
  app: App;
  case: Case;
  /** In order, each as `screen:id`. A pop-up's dismissal is allowed anywhere, and is not listed. */
  taps: string[];
  /** Why it must not pass. */
  bug?: (typeof BUGS)[number];
}

interface Page {
  screen: object;
  dialog: object;
  steps: Step[];
  taps: string[];
}

/** With `racing`, pop-ups come at any moment, even between the last read and the touch. */
export function makeCourse(dice: Dice, racing: boolean): Course {
  const count = dice.int(2, 4);
  const bug = dice.chance(25) ? BUGS[dice.int(0, BUGS.length - 1)] : undefined;
  const twins = dice.chance(30);
  const pages = Array.from({ length: count }, (_, at) => {
    const isLast = at === count - 1;
    return makePage(dice, {
      name: `p${at}`,
      next: isLast ? 'done' : `p${at + 1}`,
      title: twins ? 'Set-up' : `Step ${at + 1}`,
      bug: isLast ? bug : undefined,
      racing,
    });
  });
  const done = {
    body: [
      { type: 'text', text: 'All done' },
      { type: 'text', id: 'total', text: bug === 'wrong total' ? '130' : '30' },
      ...['Thank you', 'A receipt is on its way'].map((text) => ({ type: 'text', text })),
      { type: 'text', text: 'Payment failed', if: String(bug === 'error shown') },
    ],
  };
  const app = parseApp({
    package: COURSE_APP,
    label: 'Course',
    start: 'p0',
    vars: Object.fromEntries(
      pages.flatMap((_, at): [string, string | boolean][] => [
        [`p${at}_busy`, false],
        [`p${at}_note`, ''],
        [`p${at}_kept`, ''],
      ]),
    ),
    screens: { ...Object.fromEntries(pages.map(({ screen }, at) => [`p${at}`, screen])), done },
    dialogs: { plain: popUp([]), ...Object.fromEntries(pages.map(({ dialog }, at) => [`p${at}`, dialog])) },
  });
  const ending: Step[] = [{ expect: 'All done' }, { expect: { id: 'total', text: '30' } }];
  const steps: Step[] = [
    { launch: COURSE_APP },
    ...pages.flatMap((page) => page.steps),
    ...ending.toSpliced(dice.int(0, 2), 0, { expect_gone: 'Payment failed' }),
  ];
  return {
    app,
    bug,
    taps: pages.flatMap((page) => page.taps),
    case: {
      name: 'Course',
      interruptions: [{ when: 'Enjoying the app', steps: [{ tap: 'Not now' }] }],
      // A shorter wait only makes the runs that must fail end sooner.
      steps: bug ? steps.map((step) => ({ ...step, timeout_ms: 3000 })) : steps,
    },
  };
}

/** It has a "Next" of its own, which no step means. */
function popUp(afterwards: object[]): object {
  return {
    title: 'Enjoying the app?',
    cancelable: false,
    buttons: [{ text: 'Not now', on_tap: afterwards }, { text: 'Next' }],
  };
}

interface Plan {
  name: string;
  next: string;
  title: string;
  bug: Course['bug'];
  racing: boolean;
}

function makePage(dice: Dice, { name, next, title, bug, racing }: Plan): Page {
  const body: object[] = [{ type: 'text', text: 'Check the details below' }];
  const steps: Step[] = [];
  const taps: string[] = [];
  if (dice.chance(25)) body.push({ type: 'clock', every_ms: dice.int(100, 1000) });
  body.push(
    dice.chance(50)
      ? { type: 'progress', if: `${name}_busy` }
      : { type: 'text', text: `{{${name}_busy ? "Saving" : "Draft"}}` },
  );

  if (dice.chance(40) || bug === 'ambiguous row') {
    const rows = ['Kettle', 'Kettle lid', 'Blue kettle', 'Kettle 2'];
    const meant = dice.int(0, rows.length - 1);
    const row = (text: string, at: number): object => ({
      type: 'row',
      children: [
        { type: 'text', text },
        { type: 'button', id: `keep${at}`, text: 'Keep', on_tap: [{ set: { [`${name}_kept`]: text } }] },
      ],
    });
    body.push(...rows.map(row), { type: 'text', text: `Kept: {{${name}_kept}}` });
    steps.push({ tap: bug === 'ambiguous row' ? 'Keep' : { text: 'Keep', right_of: rows[meant] } });
    // No tap can be right where the case does not say which.
    taps.push(bug === 'ambiguous row' ? 'none' : `${name}:keep${meant}`);
  }

  const typing = dice.chance(35) || bug === 'covered button';
  if (typing) {
    body.unshift({ type: 'field', id: 'note', hint: 'Note', bind: `${name}_note` });
    steps.push({
      tap: { id: 'note' },
      input: `Grüße ${name}`,
      ...(bug === 'covered button' ? {} : { hide_keyboard: true }),
    });
    taps.push(`${name}:note`);
  }

  const leave = [
    {
      after_ms: dice.int(0, 800),
      go: next,
      history: 'replace',
      slide_ms: dice.chance(40) ? dice.int(100, 400) : 0,
    },
  ];
  const onTap = [
    { set: { [`${name}_busy`]: dice.chance(30) } },
    ...(dice.chance(15) ? [{ after_ms: dice.int(0, 400), dialog: name }] : leave),
  ];
  const button = {
    type: 'button',
    id: 'next',
    text: 'Next',
    on_tap: bug === 'dead button' ? [] : onTap,
    slide_in: dice.chance(40) ? { ms: dice.int(150, 900), dy: -dice.int(100, 400) } : undefined,
  };
  steps.push({ tap: 'Next' });
  taps.push(bug === 'covered button' ? 'none' : `${name}:next`);

  const onEnter = dice.chance(20) ? [{ after_ms: racing ? dice.int(0, 800) : 0, dialog: 'plain' }] : [];
  const placed = typing ? { body, footer: [button] } : { body: [...body, button] };
  return {
    screen: { title, keyboard: 'cover', on_enter: onEnter, ...placed },
    dialog: popUp(leave),
    steps,
    taps,
  };
}
