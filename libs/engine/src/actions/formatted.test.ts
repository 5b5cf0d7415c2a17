import { expect, test } from '@jest/globals';
import { holdsValue } from './formatted.ts';

test.each([
  ['4242 4242', '42424242'],
  ['(555) 010-9999', '555 0109999'],
  ['1,234,567', '1234567'],
  ['12.25.1990', '12251990'],
  ['12/25', '1225'],
  ['78.00', '78'],
])('"%s" is "%s", formatted', (shown, typed) => expect(holdsValue(shown, typed)).toBe(true));

test.each([
  ['1.00', '100'],
  ['-5', '5'],
  ['12,5', '125'],
  ['4242', '42424'],
  ['a b', 'ab'],
])('"%s" is not "%s"', (shown, typed) => expect(holdsValue(shown, typed)).toBe(false));
