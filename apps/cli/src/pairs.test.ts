import { expect, test } from '@jest/globals';
import { DefaultsChanges, DeviceSelector, SheetImportRequest } from '#contracts';
import { changesOf, settingsOf } from './pairs.ts';

test('a value of digits is text where the setting is text, and a number where it is a number', () => {
  expect(settingsOf('--matrix', DeviceSelector, ['id=12345678901234567890', 'min_api=30'])).toEqual({
    id: '12345678901234567890',
    min_api: 30,
  });
  expect(changesOf('set', DefaultsChanges, ['autopilot.model=4.10', 'video='])).toEqual({
    autopilot: { model: '4.10' },
    video: null,
  });
  expect(settingsOf('--import', SheetImportRequest, ['prefix=2027', 'replace=true'])).toEqual({
    prefix: '2027',
    replace: true,
  });
});
