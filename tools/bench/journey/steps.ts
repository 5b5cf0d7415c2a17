/** A test names a field by its id, and anything else by its text, unless a tuning prefers ids throughout. */
export interface Named {
  id: string;
  text?: string;
}

/** One action. `type` goes to the field that the step before it tapped. */
export type Step =
  | { kind: 'launch' }
  | ({ kind: 'tap' | 'wait' | 'assert' } & Named)
  | { kind: 'type'; id: string; value: string };
export type InputStep = Step & { kind: 'tap' | 'type' };

/** The journey. Every tool's flow is derived from this list. */
export const STEPS: Step[] = [
  { kind: 'launch' },
  { kind: 'wait', id: 'welcome', text: 'Welcome back' },
  { kind: 'tap', id: 'email' },
  { kind: 'type', id: 'email', value: 'ada@example.com' },
  { kind: 'tap', id: 'password' },
  { kind: 'type', id: 'password', value: 'correct horse' },
  { kind: 'tap', id: 'sign_in', text: 'Sign in' },
  { kind: 'wait', id: 'offers', text: 'Offers of the week' },
  { kind: 'tap', id: 'blue_kettle', text: 'Blue kettle' },
  { kind: 'tap', id: 'add', text: 'Add to cart' },
  { kind: 'tap', id: 'view_cart', text: 'View cart' },
  { kind: 'assert', id: 'total', text: 'Total 24.00' },
  { kind: 'tap', id: 'checkout', text: 'Checkout' },
  { kind: 'tap', id: 'address' },
  { kind: 'type', id: 'address', value: '12 Mill Lane' },
  { kind: 'tap', id: 'continue', text: 'Continue' },
  { kind: 'wait', id: 'review', text: 'Review your order' },
  { kind: 'tap', id: 'terms', text: 'I accept the terms' },
  { kind: 'tap', id: 'place_order', text: 'Place order' },
  { kind: 'assert', id: 'placed', text: 'Order placed' },
];

export const INPUTS: InputStep[] = STEPS.filter(
  (step): step is InputStep => step.kind === 'tap' || step.kind === 'type',
);

/** What the app has stored once the journey is done. */
export const ORDER = 'ada@example.com|correct horse|1 Blue kettle|12 Mill Lane|true';

/** The tap whose reply is lost in the run with a fault. Sent twice, it buys two kettles. */
export const LOST_TAP = 'add';
