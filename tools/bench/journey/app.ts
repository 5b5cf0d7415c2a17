import type { ScriptedApp } from '#simulator';

type Screen = ScriptedApp['screens'][string];
type Element = Screen['body'][number];
type Actions = NonNullable<Screen['on_enter']>;

/** Every millisecond that the app itself takes between its first frame and the last input. */
export const APP_DELAYS = {
  start: 400,
  signIn: 900,
  product: 300,
  addToCart: 400,
  slide: 300,
  cart: 300,
  delivery: 300,
  review: 500,
};
const PLACE_ORDER_MS = 700;

const PRODUCTS = ['Linen apron', 'Oak tray', 'Blue kettle', 'Stone mug', 'Tea towel', 'Glass jar'];

const SPINNER: Element = { type: 'progress', if: 'busy' };

/** The page stays, with a spinner, until the app's server has answered. */
const afterLoading = (ms: number, then: Actions): Actions => [
  { set: { busy: true }, hide_keyboard: true },
  { after_ms: ms, set: { busy: false }, do: then },
];

const button = (id: string, text: string, onTap: Actions): Element => ({
  type: 'button',
  id,
  text,
  on_tap: onTap,
});

const heading = (id: string, text: string): Element => ({ type: 'text', id, text, style: 'title' });

export const APP: ScriptedApp = {
  package: 'com.example.journey',
  label: 'Journey',
  start: 'loading',
  vars: { busy: false, email: '', password: '', product: '', quantity: 0, address: '', terms: false },
  // Stored, because some tools stop the app when they have done.
  stored: { order: '' },
  screens: {
    loading: {
      body: [SPINNER],
      on_enter: [
        { set: { order: '' } },
        ...afterLoading(APP_DELAYS.start, [{ go: 'account', history: 'clear' }]),
      ],
    },
    account: {
      body: [
        heading('welcome', 'Welcome back'),
        { type: 'field', id: 'email', bind: 'email', hint: 'Email', input: 'email' },
        { type: 'field', id: 'password', bind: 'password', hint: 'Password', input: 'password' },
        button(
          'sign_in',
          'Sign in',
          afterLoading(APP_DELAYS.signIn, [{ go: 'catalogue', history: 'clear' }]),
        ),
        SPINNER,
      ],
    },
    catalogue: {
      title: 'Shop',
      body: [
        heading('offers', 'Offers of the week'),
        ...PRODUCTS.map((name): Element => ({
          type: 'item',
          id: name.toLowerCase().replace(' ', '_'),
          text: name,
          trailing: '$24.00',
          on_tap: [{ set: { product: name } }, ...afterLoading(APP_DELAYS.product, [{ go: 'product' }])],
        })),
        SPINNER,
      ],
    },
    product: {
      title: '{{product}}',
      body: [
        { type: 'image', icon: 'cart' },
        { type: 'text', text: 'In stock, and sent within two days.' },
        button(
          'add',
          'Add to cart',
          afterLoading(APP_DELAYS.addToCart, [{ set: { quantity: '{{quantity + 1}}' } }]),
        ),
        SPINNER,
      ],
      footer: [
        {
          ...button('view_cart', 'View cart', afterLoading(APP_DELAYS.cart, [{ go: 'cart' }])),
          if: 'quantity > 0',
          slide_in: { ms: APP_DELAYS.slide, dy: 96 },
        },
      ],
    },
    cart: {
      title: 'Your cart',
      body: [
        { type: 'item', text: '{{product}}', trailing: '× {{quantity}}' },
        heading('total', 'Total {{money(24 * quantity)}}'),
        SPINNER,
      ],
      footer: [button('checkout', 'Checkout', afterLoading(APP_DELAYS.delivery, [{ go: 'delivery' }]))],
    },
    delivery: {
      title: 'Delivery',
      body: [
        { type: 'field', id: 'address', bind: 'address', hint: 'Address' },
        button('continue', 'Continue', afterLoading(APP_DELAYS.review, [{ go: 'review' }])),
        SPINNER,
      ],
    },
    review: {
      body: [
        heading('review', 'Review your order'),
        { type: 'item', text: '{{product}}', subtitle: '{{address}}' },
        { type: 'checkbox', id: 'terms', bind: 'terms', text: 'I accept the terms' },
        SPINNER,
      ],
      footer: [
        button(
          'place_order',
          'Place order',
          afterLoading(PLACE_ORDER_MS, [
            { set: { order: '{{email}}|{{password}}|{{quantity}} {{product}}|{{address}}|{{terms}}' } },
            { go: 'confirmation', history: 'clear' },
          ]),
        ),
      ],
    },
    confirmation: { body: [heading('placed', 'Order placed')] },
  },
};
