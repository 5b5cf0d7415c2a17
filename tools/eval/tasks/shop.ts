import type { Step } from '#contracts';
import { SHOP } from '../apps.ts';
import { fill, holds, taps, type Task, valueAt, type Witness } from '../task.ts';

const browse: Step[] = [{ launch: SHOP }, { tap: 'Browse as guest' }];
const find = (product: string): Step[] => [
  { tap: 'Search' },
  fill('query', product),
  { tap: { text: product, inside: { id: 'product' } } },
];

/** The cart has these and nothing else. A product that was taken out stays in it with a count of 0. */
function cartIs(wanted: Record<string, number>): (phone: Witness) => boolean {
  return (phone) => {
    const lines = Object.entries(valueAt(phone, SHOP, 'cart') as Record<string, number>);
    const held = lines.filter(([, count]) => count > 0);
    return held.length === Object.keys(wanted).length && held.every(([id, count]) => wanted[id] === count);
  };
}

export const addKettle: Task = {
  name: 'add-kettle',
  level: 'easy',
  goal: 'In the Shop app, put one blue kettle in the cart and check that it is there',
  achieved: cartIs({ blue_kettle: 1 }),
  solution: [...browse, ...find('Blue kettle'), ...taps('Add to cart', 'Cart'), { expect: '1 × $39.00' }],
};

export const shopTasks: Task[] = [
  addKettle,
  {
    name: 'sign-in',
    level: 'easy',
    goal: 'Sign in to the Shop app as ada@example.com with the password "blue-kettle-9"',
    achieved: holds(SHOP, { account: 'ada@example.com' }),
    solution: [
      { launch: SHOP },
      { tap: 'Sign in' },
      fill('email', 'ada@example.com'),
      { ...fill('password', 'blue-kettle-9'), key: 'enter' },
      { expect: 'Catalogue' },
    ],
  },
  {
    name: 'three-bowls-zh',
    level: 'medium',
    goal: '打开 Shop，把三个拉面碗加入购物车',
    achieved: cartIs({ ramen_bowl: 3 }),
    solution: [
      ...browse,
      { tap: 'Ramen bowl' },
      { tap: 'Increase quantity', times: 2 },
      { tap: 'Add to cart' },
    ],
  },
  {
    name: 'remove-from-cart',
    level: 'medium',
    goal: 'In the Shop app, put a stoneware mug and the wine glasses in the cart, then take the mug out again',
    achieved: (phone) =>
      cartIs({ wine_glasses: 1 })(phone) &&
      phone.inputs.some(({ kind, label }) => kind === 'tap' && label === 'Remove Stoneware mug'),
    solution: [
      ...browse,
      ...taps('Stoneware mug', 'Add to cart'),
      { key: 'back' },
      ...taps('Wine glasses', 'Add to cart', 'Cart', 'Remove Stoneware mug', 'Remove'),
    ],
  },
  {
    name: 'cheapest-board',
    level: 'hard',
    goal: 'In the Shop app, put the cheapest board of any kind in the cart',
    achieved: cartIs({ bread_board: 1 }),
    solution: [...browse, ...find('Bread board'), { tap: 'Add to cart' }],
  },
  {
    // Three cost $48, and delivery is free from $50. The keyboard covers "Place order".
    name: 'free-delivery',
    level: 'hard',
    goal:
      'In the Shop app, order the smallest number of ramen bowls that gets free delivery. ' +
      'Send them to Ada Moreno, 12 Mill Lane, and pay with the card 4242 4242 4242 4242',
    achieved: holds(SHOP, {
      orders: 1,
      paid: 64,
      'product.id': 'ramen_bowl',
      name: 'Ada Moreno',
      address: '12 Mill Lane',
    }),
    solution: [
      ...browse,
      { tap: 'Ramen bowl' },
      { tap: 'Increase quantity', times: 3 },
      ...taps('Add to cart', 'Cart', 'Checkout'),
      fill('full_name', 'Ada Moreno'),
      fill('address', '12 Mill Lane'),
      { ...fill('card', '4242 4242 4242 4242'), hide_keyboard: true },
      { tap: 'Place order' },
      { expect: 'Order placed' },
    ],
  },
];
