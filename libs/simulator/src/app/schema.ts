import { z } from 'zod';
import { ICON_NAMES } from '../render/icons.ts';
import { evaluate, interpolate, type Scope, type Value } from './expression.ts';

function parsedBy(run: (source: string, scope: Scope) => Value): z.ZodString {
  return z.string().superRefine((source, context) => {
    try {
      run(source, () => null);
    } catch (error) {
      context.addIssue({ code: 'custom', message: error instanceof Error ? error.message : String(error) });
    }
  });
}

const expression = parsedBy(evaluate);
const template = parsedBy(interpolate);
const millis = z.int().min(0).max(600_000);
const name = z.string().regex(/^[A-Za-z_]\w*$/, 'Use letters, digits and underscores');
const packageName = z.string().regex(/^[A-Za-z]\w*(\.\w+)*$/, 'Use a package name such as com.example.app');
const permission = z
  .string()
  .regex(/^[A-Za-z]\w*(\.\w+)+$/, 'Use a whole name, such as android.permission.CAMERA');
const icon = template.refine(
  (text) => text.includes('{{') || ICON_NAMES.includes(text),
  `Use one of: ${ICON_NAMES.join(', ')}`,
);
const value: z.ZodType<Value, Value> = z.lazy(() =>
  z.union([template, z.number(), z.boolean(), z.null(), z.array(value), z.record(z.string(), value)]),
);

const effects = z.strictObject({
  if: expression.optional(),
  after_ms: millis.optional(),
  set: z.record(template, value).optional(),
  toast: template.optional(),
  dialog: z.string().optional(),
  back: z.literal(true).optional(),
  go: z.string().optional(),
  history: z.enum(['push', 'replace', 'clear']).optional(),
  slide_ms: millis.optional(),
  hide_keyboard: z.literal(true).optional(),
  crash: z.string().optional(),
  anr: z.literal(true).optional(),
  /** `do` waits for the answer. */
  ask_permission: permission.optional(),
});
export type Action = z.infer<typeof effects> & { do?: Action[]; else?: Action[] };
const actions: z.ZodType<Action[], Action[]> = z.lazy(() =>
  z.array(effects.extend({ do: actions.optional(), else: actions.optional() })),
);

const base = z.strictObject({
  id: template.optional(),
  desc: template.optional(),
  if: expression.optional(),
  enabled: expression.optional(),
  /** In a row: the width in dp. Without it, elements share what is left. */
  width: z.number().positive().optional(),
  slide_in: z.strictObject({ ms: millis, dx: z.number().optional(), dy: z.number().optional() }).optional(),
  on_tap: actions.optional(),
  on_long_press: actions.optional(),
});

const toggle = { text: template.optional(), subtitle: template.optional(), bind: template };
const leaves = [
  base.extend({
    type: z.literal('text'),
    text: template,
    style: z.enum(['display', 'title', 'label', 'body', 'caption', 'section', 'error']).optional(),
    align: z.enum(['start', 'center', 'end']).optional(),
  }),
  base.extend({
    type: z.literal('button'),
    text: template,
    style: z.enum(['filled', 'outlined', 'text']).optional(),
  }),
  base.extend({ type: z.literal('icon'), icon, badge: template.optional() }),
  base.extend({
    type: z.literal('image'),
    icon,
    color: template.optional(),
    height: z.number().positive().optional(),
  }),
  base.extend({
    type: z.literal('field'),
    bind: name,
    hint: template.optional(),
    input: z.enum(['text', 'email', 'number', 'password']).optional(),
    max_length: z.int().positive().optional(),
    /** Each `#` takes a digit; the app writes the other characters itself. */
    format: z.string().includes('#').optional(),
    error: template.optional(),
    /** Accessibility's set-text is refused, or keeps only this many characters. Keys still work. */
    set_text: z.union([z.literal('refuse'), z.int().min(0)]).optional(),
    /** What befalls keys that arrive in one burst. */
    burst: z.enum(['swap', 'drop']).optional(),
    /** At this length the field submits itself and clears. */
    submit_at: z.int().positive().optional(),
    on_change: actions.optional(),
    on_submit: actions.optional(),
  }),
  base.extend({ type: z.literal('switch'), ...toggle }),
  base.extend({ type: z.literal('checkbox'), ...toggle }),
  base.extend({ type: z.literal('radio'), ...toggle, value: template }),
  base.extend({
    type: z.literal('item'),
    text: template,
    subtitle: template.optional(),
    trailing: template.optional(),
    icon: icon.optional(),
    color: template.optional(),
  }),
  base.extend({ type: z.literal('spacer'), height: z.number().min(0) }),
  base.extend({ type: z.literal('clock'), every_ms: millis.min(100).optional() }),
  base.extend({ type: z.literal('divider') }),
  base.extend({ type: z.literal('progress') }),
] as const;
const group = base.extend({
  type: z.enum(['row', 'column', 'card']),
  each: expression.optional(),
  as: name.optional(),
});

export type Group = z.infer<typeof group> & { children: Element[] };
export type Leaf = z.infer<(typeof leaves)[number]>;
export type Element = Leaf | Group;
const elements: z.ZodType<Element[], Element[]> = z.lazy(() =>
  z.array(z.discriminatedUnion('type', [...leaves, group.extend({ children: elements })])),
);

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
