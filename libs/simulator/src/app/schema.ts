import { z } from 'zod';
import { ICON_NAMES } from '../render/icons.ts';
import {
  actions,
  expression,
  millis,
  name,
  packageName,
  permission,
  template,
  value,
} from './action-schema.ts';
import { elements } from './element-schema.ts';

const screen = z.strictObject({
  title: template.optional(),
  menu: elements.optional(),
  header: elements.optional(),
  body: elements,
  footer: elements.optional(),
  keyboard: z.enum(['cover', 'resize']).optional(),
  orientation: z.literal('portrait').optional(),
  /** FLAG_SECURE: screenshots are black. */
  secure: z.boolean().optional(),
  /** Keeps sending accessibility events, as a running timer does, so the screen is never idle. */
  restless: z.boolean().optional(),
  on_enter: actions.optional(),
});
export type Screen = z.infer<typeof screen>;

const dialog = z.strictObject({
  title: template.optional(),
  message: template.optional(),
  body: elements.optional(),
  buttons: z.array(z.strictObject({ text: template, on_tap: actions.optional() })).max(3),
  cancelable: z.boolean().optional(),
});
export type Dialog = z.infer<typeof dialog>;

const link = z.strictObject({
  url: z.string().regex(/^[A-Za-z][\w+.-]*:/, 'Use the start of a link, such as shop://cart'),
  on_open: actions.optional(),
});
export type Link = z.infer<typeof link>;

const provided = z.union([
  template,
  z.strictObject({
    text: template.optional(),
    base64: z.base64().optional(),
    exported: z.boolean().optional(),
  }),
]);

const scriptedShape = z.strictObject({
  package: packageName,
  label: z.string(),
  activity: z.string().optional(),
  color: z
    .string()
    .regex(/^#[\da-f]{6}$/i, 'Use #rrggbb')
    .optional(),
  icon: z.enum(ICON_NAMES).optional(),
  dark: expression.optional(),
  start: z.string(),
  on_start: actions.optional(),
  permissions: z.array(permission).optional(),
  links: z.array(link).optional(),
  content: z.record(z.string().regex(/^content:\/\/[^/]/), provided).optional(),
  keyboard_delay_ms: millis.optional(),
  /** Lost when the process ends. */
  vars: z.record(name, value).optional(),
  /** Kept until the app's data is cleared. */
  stored: z.record(name, value).optional(),
  screens: z.record(z.string(), screen),
  dialogs: z.record(z.string(), dialog).optional(),
});
export type ScriptedApp = z.infer<typeof scriptedShape>;

/** Every `start`, `go` and `dialog` in an app, with its place. */
function* links(node: unknown, path: string[]): Generator<{ key: string; target: string; path: string[] }> {
  if (node === null || typeof node !== 'object') return;
  for (const [key, child] of Object.entries(node)) {
    if (key === 'set' || key === 'vars' || key === 'stored') continue;
    if (typeof child !== 'string') yield* links(child, [...path, key]);
    else if (['start', 'go', 'dialog'].includes(key)) yield { key, target: child, path: [...path, key] };
  }
}

export const scriptedAppSchema = scriptedShape.superRefine((app, context) => {
  for (const { key, target, path } of links(app, [])) {
    const [noun, known] = key === 'dialog' ? ['dialog', app.dialogs ?? {}] : ['screen', app.screens];
    if (!Object.hasOwn(known, target)) {
      context.addIssue({ code: 'custom', path, message: `There is no ${noun} named "${target}"` });
    }
  }
});

const edge = { from: z.string(), to: z.string() };
export const recordedActionsSchema = z.array(
  z.discriminatedUnion('action', [
    z.object({
      ...edge,
      action: z.literal('tap'),
      point: z.tuple([z.number(), z.number()]),
      bounds: z.tuple([z.number(), z.number(), z.number(), z.number()]).optional(),
    }),
    z.object({ ...edge, action: z.literal('key'), key: z.union([z.string(), z.int()]) }),
  ]),
);

const capturedAppSchema = z.strictObject({
  package: packageName,
  label: z.string(),
  width: z.int().positive(),
  height: z.int().positive(),
  start: z.string(),
  /** UI hierarchies as XML, by file name. */
  captures: z.record(z.string(), z.string()),
  actions: recordedActionsSchema,
});
export type CapturedApp = z.infer<typeof capturedAppSchema>;

export type App = ScriptedApp | CapturedApp;

/** Checks an app, and names every fault in it. */
export function parseApp(data: unknown, origin = 'The app'): App {
  const captured = typeof data === 'object' && data !== null && 'captures' in data;
  const result = (captured ? capturedAppSchema : scriptedAppSchema).safeParse(data);
  if (!result.success) throw new Error(`${origin} is not valid:\n${z.prettifyError(result.error)}`);
  return result.data;
}

export function launcherActivity(app: App): string {
  const activity = ('activity' in app ? app.activity : undefined) ?? '.MainActivity';
  return activity.startsWith('.') ? app.package + activity : activity;
}

export const permissionsOf = (app: App | undefined): string[] =>
  (app && 'screens' in app ? app.permissions : undefined) ?? [];
