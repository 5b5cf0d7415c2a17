import type { Action } from '../app/action-schema.ts';
import type { Element } from '../app/element-schema.ts';
import { scriptedAppSchema, type ScriptedApp } from '../app/schema.ts';
import { checkoutScreens, COUNT, dollars, removeDialog } from './shop-checkout.ts';
import { products } from './shop-products.ts';

const MATCHES = 'filter(products, query && contains(it.name, query))';

const cartButton: Element = {
  type: 'icon',
  id: 'cart',
  icon: 'cart',
  desc: 'Cart',
  badge: `{{${COUNT}}}`,
  on_tap: [{ go: 'cart' }],
};

const productList = (each: string): Element => ({
  type: 'column',
  each,
  children: [
    {
      type: 'item',
      id: 'product',
      text: '{{item.name}}',
      subtitle: '{{item.detail}}',
      trailing: dollars('item.price'),
      icon: '{{item.icon}}',
      color: '{{item.color}}',
      on_tap: [{ set: { product: '{{item}}', quantity: 1 }, go: 'product', slide_ms: 250 }],
    },
  ],
});

const checkPassword: Action = {
  if: "contains(email, '@') && len(password) >= 6 && !contains(password, 'wrong')",
  set: { account: '{{email}}', password: '' },
  go: 'catalogue',
  history: 'clear',
  else: [{ set: { problem: 'Wrong email or password' } }],
};
const signIn: Action[] = [
  {
    if: '!busy',
    set: { busy: true, problem: '' },
    hide_keyboard: true,
    do: [{ after_ms: 400, set: { busy: false }, do: [checkPassword] }],
  },
];

const shop: ScriptedApp = {
  package: 'com.example.shop',
  label: 'Shop',
  color: '#1b6b5a',
  icon: 'bag',
  start: 'welcome',
  permissions: ['INTERNET', 'CAMERA', 'POST_NOTIFICATIONS'].map((name) => `android.permission.${name}`),
  links: [{ url: 'shop://cart', on_open: [{ go: 'cart' }] }],
  vars: {
    products,
    product: null,
    quantity: 1,
    query: '',
    email: '',
    password: '',
    problem: '',
    busy: false,
    name: '',
    address: '',
    card: '',
    paid: 0,
    account: '',
    cart: {},
  },
  stored: { orders: 0, offers: false },
  screens: {
    welcome: {
      body: [
        { type: 'spacer', height: 48 },
        { type: 'image', icon: 'bag', height: 300 },
        { type: 'spacer', height: 12 },
        { type: 'text', id: 'headline', text: 'Welcome to Shop', style: 'display', align: 'center' },
        {
          type: 'text',
          text: 'Good things for the kitchen and the table, delivered in two days.',
          align: 'center',
        },
      ],
      footer: [
        { type: 'button', id: 'sign_in', text: 'Sign in', on_tap: [{ go: 'sign_in', slide_ms: 250 }] },
        {
          type: 'button',
          id: 'guest',
          text: 'Browse as guest',
          style: 'outlined',
          on_tap: [{ go: 'catalogue', history: 'clear' }],
        },
      ],
    },
    sign_in: {
      title: 'Your account',
      body: [
        { type: 'text', text: 'Welcome back', style: 'display' },
        { type: 'text', text: 'Enter your details to see your orders and offers.' },
        { type: 'field', id: 'email', bind: 'email', hint: 'Email', input: 'email', max_length: 80 },
        {
          type: 'field',
          id: 'password',
          bind: 'password',
          hint: 'Password',
          input: 'password',
          error: '{{problem}}',
          on_submit: signIn,
        },
        { type: 'text', id: 'error', if: 'problem', text: '{{problem}}', style: 'error' },
        { type: 'spacer', height: 4 },
        {
          type: 'button',
          id: 'submit',
          text: 'Sign in',
          enabled: 'email && password && !busy',
          on_tap: signIn,
        },
        {
          type: 'button',
          id: 'forgot',
          text: 'Forgot password?',
          style: 'text',
          on_tap: [{ toast: 'We have sent you a reset link' }],
        },
        { type: 'progress', if: 'busy' },
      ],
    },
    catalogue: {
      title: 'Catalogue',
      menu: [
        {
          type: 'icon',
          id: 'search',
          icon: 'search',
          desc: 'Search',
          on_tap: [{ set: { query: '' }, go: 'search' }],
        },
        cartButton,
        { type: 'icon', id: 'account', icon: 'person', desc: 'Account', on_tap: [{ go: 'account' }] },
      ],
      body: [
        {
          type: 'card',
          children: [
            { type: 'text', text: 'Free delivery over $50', style: 'label' },
            { type: 'text', text: 'On every order, all season.', style: 'caption' },
          ],
        },
        productList('products'),
      ],
    },
    search: {
      title: 'Find a product',
      header: [{ type: 'field', id: 'query', bind: 'query', hint: 'Search products' }],
      body: [
        {
          type: 'text',
          id: 'results',
          if: 'query',
          style: 'caption',
          text: `{{len(${MATCHES}) || 'No'}} result{{len(${MATCHES}) == 1 ? '' : 's'}}`,
        },
        productList(MATCHES),
      ],
    },
    product: {
      title: 'Details',
      menu: [cartButton],
      body: [
        {
          type: 'image',
          icon: '{{product.icon}}',
          color: '{{product.color}}',
          height: 280,
          desc: 'Product photo',
        },
        { type: 'text', id: 'name', text: '{{product.name}}', style: 'display' },
        { type: 'text', id: 'price', text: dollars('product.price'), style: 'title' },
        {
          type: 'text',
          text: '{{product.detail}}. Made to be used every day, and guaranteed for two years.',
        },
        { type: 'divider' },
        {
          type: 'row',
          children: [
            { type: 'text', text: 'Quantity', style: 'label' },
            {
              type: 'icon',
              id: 'decrease',
              icon: 'remove',
              desc: 'Decrease quantity',
              enabled: 'quantity > 1',
              on_tap: [{ set: { quantity: '{{quantity - 1}}' } }],
            },
            {
              type: 'text',
              id: 'quantity',
              text: '{{quantity}}',
              style: 'label',
              align: 'center',
              width: 24,
            },
            {
              type: 'icon',
              id: 'increase',
              icon: 'add',
              desc: 'Increase quantity',
              on_tap: [{ set: { quantity: '{{quantity + 1}}' } }],
            },
          ],
        },
      ],
      footer: [
        {
          type: 'button',
          id: 'add_to_cart',
          text: 'Add to cart',
          on_tap: [
            { set: { 'cart.{{product.id}}': '{{cart[product.id] + quantity}}' }, toast: 'Added to cart' },
          ],
        },
      ],
    },
    ...checkoutScreens,
    account: {
      title: 'Account',
      body: [
        {
          type: 'item',
          id: 'user',
          icon: 'person',
          text: "{{account || 'Guest'}}",
          subtitle: 'Orders placed: {{orders}}',
        },
        {
          type: 'switch',
          id: 'offers',
          bind: 'offers',
          text: 'Email me offers',
          subtitle: 'At most one a week',
        },
        {
          type: 'button',
          id: 'sign_out',
          if: 'account',
          text: 'Sign out',
          style: 'outlined',
          on_tap: [{ set: { account: '', email: '', cart: {} }, go: 'welcome', history: 'clear' }],
        },
      ],
    },
  },
  dialogs: { remove: removeDialog },
};

/** Any address with an `@` signs in, with a password of six characters or more that does not say "wrong". */
export const shopApp: ScriptedApp = scriptedAppSchema.parse(shop);
