// Numbers that a model has to read: what surrounds them says that they are not personal.

const UNITS = 'usd|eur|gbp|cny|rmb|kr|zł|[kmg]b|bytes|ms|km|seconds|points|steps|views';

/** Pattern: what follows is not the tail of a longer number, a price, a date or a time. */
export const OPENS = String.raw`(?<!\d|[$€£¥] ?|\d[-.]|(?<!\d)\d{1,4}[/:])`;
/** Pattern: what came before is not the head of one, nor a quantity. "482913,5分钟内有效" has no decimal. */
export const CLOSES = String.raw`(?!\d|[-.]\d|[/:]\d{1,4}(?!\d)|,\d\d?(?!\d| ?[分秒小])| ?(?:[%€元年]|(?:${UNITS})\b))`;

const DATE = /^(?:(?:19|20)\d\d([-./ ])[01]?\d\1[0-3]?\d|[0-3]?\d([-./ ])[0-3]?\d\2(?:19|20)\d\d)(?!\d)/;

export function startsWithDate(value: string): boolean {
  return DATE.test(value);
}

/** Pattern: things that have a number or a code of their own. */
export const THINGS =
  'order|invoice|tracking|transaction|booking|reference|ref|receipt|ticket|serial|build|version|model|item|' +
  'product|sku|isbn|imei|error|status|step';
const AMOUNTS = 'total|price|amount|balance|quantity|qty|year|date|expires|expiry';
const CHINESE = '订单|单号|编号|流水号|交易号|序列号|版本|金额|价格|合计|余额|数量|日期|年份|尾号';
const NAMED = new RegExp(
  String.raw`(?:\b(?:${THINGS}|${AMOUNTS})(?: ?(?:number|no\.?|id|code)(?: is)?)?|(?:${CHINESE})[号码]?[为是]?)[\s:#]*$`,
);

/** Whether the words just before `start` call the number there an order, a price or the like. */
export function isNamedReadable(text: string, start: number): boolean {
  return NAMED.test(text.slice(Math.max(0, start - 32), start));
}
