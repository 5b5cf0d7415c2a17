import type { Step } from '#contracts';
import { SETTINGS } from '../apps.ts';
import { fill, holds, type Task } from '../task.ts';

const open = (page: string): Step[] => [
  { launch: SETTINGS, start: 'restart' },
  { scroll_to: page, tap: page },
];

export const darkTheme: Task = {
  name: 'dark-theme',
  level: 'easy',
  goal: 'open Settings and check that dark mode can be turned on',
  achieved: holds(SETTINGS, { dark_theme: true }),
  solution: [...open('Display'), { turn_on: 'Dark theme' }],
};

export const settingsTasks: Task[] = [
  darkTheme,
  {
    name: 'bluetooth-zh',
    level: 'easy',
    goal: '在设置里打开蓝牙',
    achieved: holds(SETTINGS, { bluetooth: true }),
    solution: [...open('Connected devices'), { turn_on: 'Bluetooth' }],
  },
  {
    name: 'screen-timeout',
    level: 'easy',
    goal: 'Make the screen stay on for five minutes when the phone is not in use',
    achieved: holds(SETTINGS, { screen_timeout: '5 minutes' }),
    solution: [...open('Display'), { tap: 'Screen timeout' }, { tap: '5 minutes' }],
  },
  {
    name: 'rename-phone',
    level: 'medium',
    goal: 'Rename this phone to "Lab 7"',
    achieved: holds(SETTINGS, { device_name: 'Lab 7' }),
    solution: [...open('About phone'), { tap: 'Device name' }, fill('edit', 'Lab 7'), { tap: 'OK' }],
  },
  {
    name: 'four-settings',
    level: 'medium',
    goal: 'Make sure that Battery Saver and Do Not Disturb are on, and that location and Bluetooth are off',
    achieved: holds(SETTINGS, {
      battery_saver: true,
      do_not_disturb: true,
      location: false,
      bluetooth: false,
    }),
    solution: [
      ...open('Battery'),
      { turn_on: 'Battery Saver' },
      ...open('Sound & vibration'),
      { turn_on: 'Do Not Disturb' },
      ...open('Location'),
      { turn_off: 'Use location' },
    ],
  },
  {
    // Airplane mode turns Wi-Fi off, which a model that does not look again will miss.
    name: 'wifi-in-flight',
    level: 'hard',
    goal: 'Leave the phone with both Wi-Fi and airplane mode on',
    achieved: holds(SETTINGS, { airplane_mode: true, wifi: true }),
    solution: [...open('Network & internet'), { turn_on: 'Airplane mode' }, { turn_on: 'Wi-Fi' }],
  },
];
