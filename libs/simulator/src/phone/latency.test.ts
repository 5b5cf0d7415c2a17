import { expect, test } from '@jest/globals';
import { Latency } from './latency.ts';

const draws = (latency: Latency, count: number) => Array.from({ length: count }, () => latency.draw('read'));

test('draws have the median and the tail that the profile asks for', () => {
  const sorted = draws(new Latency({ read: { p50: 150, p95: 500 } }, 'seed'), 10_000).sort((a, b) => a - b);
  expect((sorted[5000] ?? 0) / 150).toBeCloseTo(1, 1);
  expect((sorted[9500] ?? 0) / 500).toBeCloseTo(1, 1);
});

test('a seed fixes the draws of an operation, whatever else is drawn', () => {
  const watched = new Latency('usb', '1');
  watched.draw('frame');
  expect(draws(watched, 5)).toEqual(draws(new Latency('usb', '1'), 5));
  expect(draws(new Latency('usb', '2'), 5)).not.toEqual(draws(new Latency('usb', '1'), 5));
});
