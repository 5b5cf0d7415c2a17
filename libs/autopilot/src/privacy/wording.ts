// Values that only the words around them give away. Each candidate is judged by a bounded stretch of text.
import { type Finding, keyOf, type Kind, matchesOf } from './finding.ts';
import { CLOSES, isNamedReadable, OPENS, startsWithDate, THINGS } from './readable.ts';
import { GAP } from './shapes.ts';

const REACH = 100;

const OTHER_CODES = `${THINGS}|promo|promotion|discount|coupon|voucher|gift|referral|invite|zip|post|postal|area|country|qr|bar|source|exit|response|result|colou?r|sort|bank|tax`;
const PURPOSES = String.raw`verif(?:y|ication)|security|confirmation|auth(?:entication|enticator|orization)?|log[ -]?in|sign[ -]?in|access|one[ -]time|sms|2fa|mfa|activation|recovery|reset|digit`;
const BARE_CODE = String.raw`(?<!\b(?:${OTHER_CODES})[ -])\b(?:code|pin)\b`;
const CODE = [
  String.raw`(?<!\b(?:${THINGS}) )\b(?:${PURPOSES})[ -]?(?:code|pin|passcode)\b`,
  String.raw`\b(?:t?otp|passcode|one[ -]time password)\b`,
  String.raw`\b(?:your|the|this|enter|a) (?:[a-z]{1,20} )?${BARE_CODE}`,
  '(?:验证|驗證|校验|动态|動態|短信|确认|认证|認證|安全|登录|激活|取件)[码碼]|(?:动态|一次性|短信)(?:密码|口令)',
].join('|');
const PHONE = String.raw`\b(?:(?:tele|cell)?phone|mobile|cell|tel|fax|call|dial|whatsapp|contact|(?:my|your) number|(?:sign|log) ?in with|handy|t[eé]l[eé](?:phone|fon)[a-z]{0,6})(?![a-z])|电话|電話|手机|手機|座机|联系方式|拨打`;
const ID = String.raw`(?<!\b(?:${THINGS}) )\b(?:passport|id ?(?:number|no|card)|(?:national|tax|citizen|resident|personal) id|identity|identification|licen[cs]e (?:number|no)|driv(?:er'?s?|ing) licen[cs]e|ssn|social security|national insurance|iban|dni|reisepass|passeport)(?![a-z])|护照|護照|身份证|身份證|证件号|驾驶证|通行证|社保`;
const CARD = String.raw`\b(?:card ?(?:number|no)|(?:credit|debit|bank) ?card)(?![a-z])|卡号|银行卡|信用卡`;

/** Nothing but punctuation, or the word "is". */
const DIRECTLY = String.raw`(?: ?(?:number|no\.?|号码?))?(?: (?:is|was)|[为是為])?[\s:=#"'“「【[(-]{0,4}(?:[a-z]-)?$`;
/** The end of a longer phrase, such as "code for Shop is". */
const AT_LAST = String.raw`(?: is\b|[:为是為])[\s:"'“「【[(]{0,4}(?:[a-z]-)?$`;

function leadingUpTo(words: string, phrase: number): RegExp {
  return new RegExp(`(?:${words})(?:${DIRECTLY}|(?:[^.!?。]|(?<=no)\\.){1,${phrase}}${AT_LAST})`);
}

function candidates(source: string): RegExp {
  return new RegExp(`${OPENS}(?<![*•])(?:${source})(?![a-z*])${CLOSES}`, 'g');
}

interface Rule {
  kind: Kind;
  words: RegExp;
  values: RegExp;
  holds: (value: string, before: string, after: string) => boolean;
}

/** A rule for a value that comes after its label. */
function labelled(kind: Kind, words: string, values: string, fits: (key: string) => boolean): Rule {
  const leads = leadingUpTo(words, 24);
  const leadsBriefly = new RegExp(`(?:${words})(?: (?:me|us))?(?: (?:at|on|to|as|with))? $`);
  return {
    kind,
    words: new RegExp(words),
    values: candidates(values),
    holds: (value, before) =>
      fits(keyOf(value)) && !startsWithDate(value) && (leads.test(before) || leadsBriefly.test(before)),
  };
}

const NAMES_CODE = new RegExp(CODE);
const LEADS_TO_CODE = leadingUpTo(CODE, 60);
const LEADS_BARELY = new RegExp(BARE_CODE + DIRECTLY);
const FOLLOWS_CODE = new RegExp(
  String.raw`^\s?(?:(?:is|as) (?=your|the)|[是为為(]|,?[此该本为是])[^.!?。\d]{0,30}?(?:${CODE})|^ to (?:verify|log ?in|sign ?in)\b`,
);
const LEADS_ELSEWHERE =
  /(?:\b(?:call|phone|tel|ending(?: in| with)?|in|to|since)|[©#]|电话|热线|致电|拨打|至|到)[\s:]*$/;
/** A reference such as e12, a version, or a number with its unit. */
const NOT_A_CODE = /^(?:[ev]\d+|\d+(?:s|secs?|mins?|h|[ap]m|st|nd|rd|th|digits?))$/;

function isCode(value: string, before: string, after: string): boolean {
  if (NOT_A_CODE.test(value) || startsWithDate(value)) return false;
  if (FOLLOWS_CODE.test(after)) return true;
  if (LEADS_ELSEWHERE.test(before)) return false;
  if (LEADS_TO_CODE.test(before)) return true;
  if (/[a-z]/.test(value)) return false;
  // Six digits are so seldom anything else that any mention of a code will do.
  return LEADS_BARELY.test(before) || (keyOf(value).length === 6 && NAMES_CODE.test(`${before} ${after}`));
}

const RULES: Rule[] = [
  labelled('card', CARD, String.raw`\d{4}(?:[ -]?\d){9,15}`, () => true),
  labelled(
    'id',
    ID,
    String.raw`(?<![a-z])(?:(?!is|no|id|to|as|at|on)[a-z]{1,2} (?=\d))?[a-z]{0,4}\d[a-z\d]{0,29}(?:[ -][a-z]{0,2}\d[a-z\d]{0,9}){0,7}`,
    (key) => key.length >= 6 && key.length <= 34 && /(?:\d\D*){4}/.test(key),
  ),
  labelled('phone', PHONE, String.raw`(?:\+|\((?=\d{1,5}\)))?\d(?:${GAP}\d){6,14}`, () => true),
  {
    kind: 'code',
    words: new RegExp(`${CODE}|${BARE_CODE}| to (?:verify|log ?in|sign ?in)`),
    values: candidates(
      String.raw`(?<![a-z])(?:\d{3}[ -]\d{3}|\d{4}[ -]\d{4}|\d\d(?: \d\d){2,3}|\d(?:[ -]\d){3,7}|(?=[a-z]{0,7}\d)[a-z\d]{4,8})`,
    ),
    holds: isCode,
  },
];

export function findWorded(text: string): Finding[] {
  return RULES.filter(({ words }) => words.test(text)).flatMap(({ kind, values, holds }) =>
    matchesOf(kind, values, text, (value, start, end) => {
      const before = text.slice(Math.max(0, start - REACH), start);
      return holds(value, before, text.slice(end, end + REACH)) && !isNamedReadable(text, start);
    }),
  );
}
