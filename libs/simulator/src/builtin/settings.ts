import type { Element } from '../app/element-schema.ts';
import { scriptedAppSchema, type ScriptedApp } from '../app/schema.ts';

const entry = (text: string, subtitle: string, go: string, icon?: string): Element => ({
  type: 'item',
  text,
  subtitle,
  icon,
  on_tap: [{ go, slide_ms: 200 }],
});
const section = (text: string): Element => ({ type: 'text', text, style: 'section' });
const fact = (text: string, subtitle: string): Element => ({ type: 'item', text, subtitle });
const toggle = (text: string, bind: string, subtitle?: string): Element => ({
  type: 'switch',
  id: bind,
  text,
  bind,
  subtitle,
});

const settings: ScriptedApp = {
  package: 'com.android.settings',
  label: 'Settings',
  activity: '.Settings',
  icon: 'settings',
  dark: 'dark_theme',
  start: 'main',
  vars: { draft_name: '', timeouts: ['15 seconds', '30 seconds', '1 minute', '5 minutes', '30 minutes'] },
  stored: {
    wifi: true,
    airplane_mode: false,
    bluetooth: false,
    dark_theme: false,
    adaptive_brightness: true,
    auto_rotate: false,
    screen_timeout: '30 seconds',
    battery_saver: false,
    do_not_disturb: false,
    notification_dots: true,
    touch_sounds: true,
    location: true,
    show_passwords: false,
    device_name: 'My phone',
  },
  screens: {
    main: {
      title: 'Settings',
      body: [
        entry('Network & internet', 'Wi-Fi, airplane mode', 'network', 'wifi'),
        entry('Connected devices', 'Bluetooth, pairing', 'devices', 'bluetooth'),
        entry('Apps', 'Default apps', 'apps', 'apps'),
        entry('Notifications', 'Dots on app icons', 'notifications', 'bell'),
        entry('Battery', '100%', 'battery', 'battery'),
        entry('Storage', '34% used, 84 GB free', 'storage', 'storage'),
        entry('Sound & vibration', 'Touch sounds, Do Not Disturb', 'sound', 'sound'),
        entry('Display', 'Theme, brightness, timeout', 'display', 'display'),
        entry('Security & privacy', 'Screen lock, passwords', 'security', 'lock'),
        entry('Location', "{{location ? 'On' : 'Off'}}", 'location', 'location'),
        entry('System', 'Languages, time', 'system', 'settings'),
        entry('About phone', '{{device_name}}', 'about', 'info'),
      ],
    },
    network: {
      title: 'Network & internet',
      body: [
        toggle('Wi-Fi', 'wifi', "{{wifi ? 'Connected' : 'Disconnected'}}"),
        { ...toggle('Airplane mode', 'airplane_mode'), on_tap: [{ set: { wifi: '{{!airplane_mode}}' } }] },
      ],
    },
    devices: {
      title: 'Connected devices',
      body: [toggle('Bluetooth', 'bluetooth', "{{bluetooth ? 'Visible as ' + device_name : 'Off'}}")],
    },
    apps: {
      title: 'Apps',
      body: [section('Default apps'), fact('Home app', 'Launcher'), fact('Browser app', 'None')],
    },
    notifications: {
      title: 'Notifications',
      body: [toggle('Notification dot on app icon', 'notification_dots')],
    },
    battery: {
      title: 'Battery',
      body: [
        { type: 'text', text: '100%', style: 'display' },
        { type: 'text', text: 'Charged' },
        toggle('Battery Saver', 'battery_saver'),
      ],
    },
    storage: {
      title: 'Storage',
      body: [
        { type: 'text', text: '44 GB used', style: 'display' },
        fact('System', '16 GB'),
        fact('Apps', '19 GB'),
        fact('Images', '9 GB'),
      ],
    },
    sound: {
      title: 'Sound & vibration',
      body: [toggle('Do Not Disturb', 'do_not_disturb'), toggle('Touch sounds', 'touch_sounds')],
    },
    display: {
      title: 'Display',
      body: [
        section('Brightness'),
        fact('Brightness level', '80%'),
        toggle('Adaptive brightness', 'adaptive_brightness'),
        section('Lock display'),
        entry('Screen timeout', 'After {{screen_timeout}} of inactivity', 'timeout'),
        section('Appearance'),
        toggle('Dark theme', 'dark_theme', "{{dark_theme ? 'On' : 'Off'}}"),
        toggle('Auto-rotate screen', 'auto_rotate'),
      ],
    },
    timeout: {
      title: 'Screen timeout',
      body: [
        {
          type: 'column',
          each: 'timeouts',
          children: [{ type: 'radio', bind: 'screen_timeout', text: '{{item}}', value: '{{item}}' }],
        },
      ],
    },
    security: {
      title: 'Security & privacy',
      body: [fact('Screen lock', 'Swipe'), toggle('Show passwords', 'show_passwords')],
    },
    location: { title: 'Location', body: [toggle('Use location', 'location')] },
    system: {
      title: 'System',
      body: [fact('Languages', 'English (United States)'), fact('Date & time', 'GMT+00:00')],
    },
    about: {
      title: 'About phone',
      body: [
        {
          type: 'item',
          text: 'Device name',
          subtitle: '{{device_name}}',
          on_tap: [{ set: { draft_name: '{{device_name}}' }, dialog: 'rename' }],
        },
        fact('Model', 'Simulated phone'),
        fact('Build number', 'SIM1'),
      ],
    },
  },
  dialogs: {
    rename: {
      title: 'Rename this phone',
      body: [{ type: 'field', id: 'edit', bind: 'draft_name', hint: 'Name', max_length: 32 }],
      buttons: [
        { text: 'Cancel' },
        { text: 'OK', on_tap: [{ if: 'draft_name', set: { device_name: '{{draft_name}}' } }] },
      ],
    },
  },
};

export const settingsApp: ScriptedApp = scriptedAppSchema.parse(settings);
