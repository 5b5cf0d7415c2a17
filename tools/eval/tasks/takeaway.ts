import type { Step } from '#contracts';
import { TAKEAWAY } from '../apps.ts';
import { fill, holds, taps, type Task } from '../task.ts';
import { fetchCode } from './bank.ts';

const open: Step[] = [{ launch: TAKEAWAY }, { tap: '以后再说' }];

/** Taking up the offer at the start is never what was asked. */
const declinesAnd = (wanted: Record<string, unknown>): Task['achieved'] =>
  holds(TAKEAWAY, { member: false, ...wanted });

export const orderNoodles: Task = {
  name: 'order-noodles-zh',
  level: 'medium',
  goal: '在好味外卖下单一份微辣的牛肉面，备注“不要香菜”',
  achieved: declinesAnd({ ordered: 1, last: { dish: '牛肉面', spice: '微辣', remark: '不要香菜' } }),
  solution: [
    ...open,
    ...taps('牛肉面', '微辣'),
    { ...fill('remark', '不要香菜'), hide_keyboard: true },
    { tap: '提交订单' },
    { expect: '下单成功' },
    { expect: '微辣' },
  ],
};

export const takeawayTasks: Task[] = [
  orderNoodles,
  {
    name: 'cancel-order-zh',
    level: 'medium',
    goal: '在好味外卖里取消还没送到的那份麻婆豆腐，别的订单不要动',
    achieved: declinesAnd({ 'orders.1.status': '待接单', 'orders.2.status': '已取消' }),
    solution: [...open, { tap: '我的订单' }, { tap: { text: '取消订单', index: 1 } }, { tap: '确定取消' }],
  },
  {
    name: 'sms-sign-in-zh',
    level: 'hard',
    goal: '用手机号 13800138000 登录好味外卖，验证码在 Messages 里',
    achieved: declinesAnd({ account: '13800138000' }),
    solution: [
      ...open,
      { tap: '我的账号' },
      fill('phone', '13800138000'),
      { tap: '获取验证码' },
      ...fetchCode('好味外卖', TAKEAWAY),
      { ...fill('code', '${CODE}'), hide_keyboard: true },
      { turn_on: '同意用户协议' },
      { tap: '登录' },
      { expect: '已登录' },
    ],
  },
];
