import { describe, expect, test } from '@jest/globals';
import { Handover } from '#contracts';
import { type Steering, UNSTEERED } from '#engine';
import { onDeck } from '../support/flight-deck.ts';
import { allText } from '../support/literal-model.ts';
import { button, launch, page, text } from '../support/workbench.ts';

const phone = page([text('Home'), button('Pay', {}), button('Next', {}), button('Boom', { crash: 'NPE' })]);

/** A user who pauses once `when` holds, and releases the device. */
function releasing(when: () => boolean, guidance: string[] = []) {
  const user = {
    handover: undefined as Handover | undefined,
    steering: (): Steering => ({
      ...UNSTEERED,
      get pauseWanted() {
        return when();
      },
      takeGuidance: () => guidance.splice(0),
      pause: (handover) => {
        user.handover = Handover.parse(JSON.parse(JSON.stringify(handover)));
        return Promise.reject(new Error('Released'));
      },
    }),
  };
  return user;
}

describe('an attempt that goes on after a release', () => {
  test(
    'does nothing twice, even if it is released again before its first step',
    onDeck({ phone }, async ({ fly, taps }) => {
      const steps = [launch, { tap: 'Pay', do: 'tap "Next"; expect "Home"' }];
      const [first, second] = [releasing(() => taps().length === 2), releasing(() => true)];
      await fly(steps, {}, undefined, { steering: first.steering });
      await fly(steps, {}, undefined, { steering: second.steering, handover: first.handover });
      const { verdict } = await fly(steps, {}, undefined, { handover: second.handover });
      expect([verdict, taps()]).toEqual(['passed', ['main:Pay', 'main:Next']]);
    }),
  );

  test(
    'has the guidance and the evidence of earlier steps',
    onDeck({ phone }, async ({ fly, taps, requests }) => {
      const steps = [launch, { do: 'expect "Home"' }, { tap: 'Pay' }, { check: 'expect "Home"' }];
      const user = releasing(() => taps().length === 1, ['expect "Pay"']);
      await fly(steps, {}, undefined, { steering: user.steering });
      await fly(steps, {}, undefined, { handover: user.handover });
      expect(allText(requests('checker').at(-1)!)).toMatch(/added: expect "Pay"[^]*Step before-3, tap "Pay"/);
    }),
  );

  test(
    'still fails when an app that was launched before the pause crashes',
    onDeck({ phone }, async ({ fly, taps }) => {
      const steps = [launch, { tap: 'Pay' }, { tap: 'Boom' }, { sleep: 60_000 }];
      const user = releasing(() => taps().length === 1);
      await fly(steps, {}, undefined, { steering: user.steering });
      expect((await fly(steps, {}, undefined, { handover: user.handover })).reason).toContain('crashed');
    }),
  );
});

test('guidance interrupts a wait for the checker, which then hears it', () => {
  let news = new AbortController();
  const steering = (): Steering => ({
    ...UNSTEERED,
    get news() {
      return news.signal;
    },
    takeGuidance: () => {
      if (!news.signal.aborted) return [];
      news = new AbortController();
      return ['expect "Receipt"'];
    },
  });
  const checker = (_seen: unknown, turn: number) => {
    if (turn > 0) return undefined;
    news.abort();
    return new Promise<never>(() => undefined);
  };
  return onDeck({ phone, checker }, async ({ fly }) => {
    const { reason } = await fly([launch, { check: 'expect "Home"' }], {}, undefined, { steering });
    expect(reason).toContain('Receipt is not shown');
  })();
});
