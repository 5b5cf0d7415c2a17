import type { Action } from '../app/action-schema.ts';
import type { Element } from '../app/element-schema.ts';
import type { Dialog, Screen } from '../app/schema.ts';

/** The shop from the cart onwards. `cart` maps a product's id to its quantity. */

export const COUNT = 'sum(products, cart[it.id])';
const SUBTOTAL = 'sum(products, cart[it.id] * it.price)';
const DELIVERY = `(${SUBTOTAL} >= 50 ? 0 : 4.5)`;
const TOTAL = `(${SUBTOTAL} + ${DELIVERY})`;

export const dollars = (amount: string): string => `\${{money(${amount})}}`;

const amountRow = (text: string, id: string, amount: string, style: 'body' | 'label' = 'body'): Element => ({
  type: 'row',
  children: [
    { type: 'text', text, style },
    { type: 'text', id, text: amount, style, align: 'end' },
  ],
});

const placeOrder: Action[] = [
  { set: { busy: true }, hide_keyboard: true },
  {
    after_ms: 700,
    set: { busy: false, orders: '{{orders + 1}}', paid: `{{${TOTAL}}}`, cart: {}, card: '' },
    go: 'confirmation',
    history: 'clear',
  },
];

export const checkoutScreens: Record<string, Screen> = {
  cart: {
    title: 'Your cart',
    body: [
      {
        type: 'column',
        if: `${COUNT} == 0`,
        children: [
          { type: 'image', icon: 'cart' },
          { type: 'text', id: 'empty', text: 'Your cart is empty', style: 'title', align: 'center' },
        ],
      },
      {
        type: 'row',
        each: 'filter(products, cart[it.id])',
        children: [
          { type: 'image', icon: '{{item.icon}}', color: '{{item.color}}', width: 64, height: 64 },
          {
            type: 'column',
            children: [
              { type: 'text', id: 'line_name', text: '{{item.name}}', style: 'label' },
              {
                type: 'text',
                id: 'line_quantity',
                text: `{{cart[item.id]}} × ${dollars('item.price')}`,
                style: 'caption',
              },
            ],
          },
          {
            type: 'icon',
            id: 'remove',
            icon: 'delete',
            desc: 'Remove {{item.name}}',
            on_tap: [{ dialog: 'remove' }],
          },
        ],
      },
      {
        type: 'card',
        if: `${COUNT} > 0`,
        children: [
          amountRow('Subtotal', 'subtotal', dollars(SUBTOTAL)),
          amountRow('Delivery', 'delivery', `{{${DELIVERY} ? '$' + money(${DELIVERY}) : 'Free'}}`),
          { type: 'divider' },
          amountRow('Total', 'total', dollars(TOTAL), 'label'),
        ],
      },
    ],
    footer: [
      {
        type: 'button',
        id: 'checkout',
        text: 'Checkout',
        enabled: `${COUNT} > 0`,
        on_tap: [{ go: 'checkout', slide_ms: 250 }],
      },
    ],
  },
  checkout: {
    title: 'Delivery and payment',
    body: [
      { type: 'field', id: 'full_name', bind: 'name', hint: 'Full name', max_length: 40 },
      { type: 'field', id: 'address', bind: 'address', hint: 'Address' },
      {
        type: 'field',
        id: 'card',
        bind: 'card',
        hint: 'Card number',
        input: 'number',
        format: '#### #### #### ####',
      },
      { type: 'checkbox', id: 'offers', bind: 'offers', text: 'Email me offers' },
      { type: 'card', children: [amountRow('Total', 'total', dollars(TOTAL), 'label')] },
      { type: 'progress', if: 'busy' },
    ],
    footer: [
      {
        type: 'button',
        id: 'place_order',
        text: 'Place order',
        enabled: 'name && address && len(card) == 19 && !busy',
        on_tap: placeOrder,
      },
    ],
  },
  confirmation: {
    body: [
      { type: 'spacer', height: 72 },
      { type: 'image', icon: 'check', height: 220 },
      { type: 'spacer', height: 12 },
      { type: 'text', id: 'headline', text: 'Order placed', style: 'display', align: 'center' },
      { type: 'text', id: 'order_number', text: 'Order #{{1000 + orders}}', style: 'label', align: 'center' },
      {
        type: 'text',
        id: 'receipt',
        text: `Thank you, {{name}}. You paid ${dollars('paid')}.`,
        align: 'center',
      },
    ],
    footer: [
      {
        type: 'button',
        id: 'continue',
        text: 'Continue shopping',
        on_tap: [{ go: 'catalogue', history: 'clear' }],
      },
    ],
  },
};

export const removeDialog: Dialog = {
  title: 'Remove this item?',
  message: '{{item.name}} will be taken out of your cart.',
  buttons: [{ text: 'Cancel' }, { text: 'Remove', on_tap: [{ set: { 'cart.{{item.id}}': 0 } }] }],
};
