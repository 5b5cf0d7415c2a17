import { secretMask, type Variables } from '#contracts';
import { type DeviceSecrets, type Edit, edited, type Input } from '#engine';
import { appWindows, focusedField, frontApp, rewriteLabels, type Screen } from '#screen';

/** Beside the present holder's own. */
const REMEMBERED = 50;
const EARLIER = 'of an earlier task';
/** Less than this is in every text. */
const SHORTEST = 3;

/** A value, with the apps that were in front while a holder had it. */
export type Remembered = [value: string, apps: string[]];

/** Where a device's secrets outlast the process. */
export interface SecretStore {
  load(): Promise<Remembered[]>;
  save(secrets: Remembered[]): Promise<void>;
}

interface Known {
  name: string;
  apps: Set<string>;
}

/** The secrets that have been on a device. An app can show or log one long after its holder has gone. */
export class KnownSecrets implements DeviceSecrets {
  readonly #store: SecretStore | undefined;
  /** By value. */
  #known = new Map<string, Known>();
  #mask: ((text: string) => string) | undefined;
  /** The last input, if it changed a field that holds a secret. */
  #edit: Edit | undefined;
  /** The present holder has sent nothing, so the screen is still the last one's. */
  #untouched = true;
  #front: string[] = [];
  #recalled = false;
  #unsaved = false;
  #saving: Promise<unknown> = Promise.resolve();

  constructor(store?: SecretStore) {
    this.#store = store;
  }

  get any(): boolean {
    return this.#known.size > 0;
  }

  /** Learns what an earlier process knew. Nothing of the device may be shown before this has resolved. */
  async recall(): Promise<void> {
    if (this.#recalled || !this.#store) return;
    const earlier = (await this.#store.load()).map(([value, apps]): [string, Known] => [
      value,
      { name: EARLIER, apps: new Set(apps) },
    ]);
    this.#known = new Map([...earlier, ...this.#known]);
    [this.#recalled, this.#mask] = [true, undefined];
  }

  /** Another process may use the device from now on, so the next `recall` asks the store again. */
  letGo(): void {
    this.#recalled = false;
  }

  /** Resolves once the store has all that is known now. No input may go out before. */
  stored(): Promise<void> {
    const saved = this.#saving.then(async () => {
      if (!this.#unsaved || !this.#store) return;
      await this.recall();
      this.#unsaved = false;
      await this.#store
        .save([...this.#known].map(([value, { apps }]) => [value, [...apps]]))
        .catch((error: unknown) => {
          this.#unsaved = true;
          throw error;
        });
    });
    this.#saving = saved.catch(() => undefined);
    return saved;
  }

  beginHolder(): void {
    this.#known = new Map([...this.#known].slice(-REMEMBERED));
    for (const known of this.#known.values()) known.name = EARLIER;
    [this.#untouched, this.#front, this.#mask] = [true, [], undefined];
  }

  learn(secrets: Variables): void {
    for (const [name, value] of Object.entries(secrets))
      if (this.#known.get(value)?.name !== name) this.#add(value, name);
  }

  /** A secret may well be a common word, so it is looked for only where it can have been left. */
  leftOn(screen: Screen): Variables[] {
    if (!this.any) return [];
    const labels = labelsOf(screen);
    if (!this.#isIn(labels)) return [];
    const shown = appWindows(screen).map((window) => window.package);
    return [...this.#known]
      .filter(([value, { name }]) => name === EARLIER && value.trim().length >= SHORTEST)
      .filter(([, { apps }]) => this.#untouched || shown.some((app) => apps.has(app)))
      .filter(([value]) => secretMask([[EARLIER, value]])(labels) !== labels)
      .map(([value]) => ({ [EARLIER]: value }));
  }

  hear(input: Input): void {
    this.#untouched = false;
    this.#edit = this.isTypedBy(input) ? input : undefined;
    if (this.#edit && !this.#edit.field.password) this.#addPart(edited(this.#edit));
    if (this.#edit?.secret) this.#addPart(this.#edit.text);
    // It may be among a launch's extras, or in a link.
    if (input.kind === 'launch' || input.kind === 'open') this.#reach(input.app ? [input.app] : []);
    else if (this.#edit) this.#reach(this.#front);
  }

  #reach(reached: string[]): void {
    for (const { name, apps } of this.#known.values()) {
      const before = apps.size;
      if (name !== EARLIER) for (const app of reached) apps.add(app);
      this.#unsaved ||= apps.size > before;
    }
  }

  isTypedBy(input: Input): input is Edit {
    return input.kind === 'text' && (input.secret || (input.erase !== 'all' && this.#isIn(input.field.text)));
  }

  see(screen: Screen): void {
    this.#front = [frontApp(screen)];
    const field = this.#edit?.field;
    const now = field && focusedField(screen);
    // A field may keep only part of what it was given, and part of a secret is secret too.
    if (now && now.id === field.id && !now.password && now.text !== field.text) this.#addPart(now.text);
    if (!this.#untouched) this.#reach(this.#front);
    // If this fails, the next input tells of it.
    if (this.#unsaved) this.stored().catch(() => undefined);
  }

  areOn(screen: Screen): boolean {
    return this.any && this.#isIn(labelsOf(screen));
  }

  mask(text: string): string {
    this.#mask ??= secretMask(
      [...this.#known].flatMap(([value, { name }]) =>
        formsOf(value).map((form): [string, string] => [name, form]),
      ),
    );
    return this.#mask(text);
  }

  #isIn(text: string): boolean {
    return this.mask(text) !== text;
  }

  #addPart(text: string): void {
    if (text.trim().length >= SHORTEST && !this.#isIn(text)) this.#add(text, 'as typed');
  }

  #add(value: string, name: string): void {
    const apps = this.#known.get(value)?.apps ?? new Set();
    // The newest go last, and so are remembered longest.
    this.#known.delete(value);
    this.#known.set(value, { name, apps });
    [this.#unsaved, this.#mask] = [true, undefined];
  }
}

function labelsOf({ xml }: Screen): string {
  const labels = new Set<string>();
  rewriteLabels(xml, (label) => (labels.add(label), label));
  return [...labels].join('\0');
}

/** As an app's HTTP client would log it, and line by line, as logcat prints it. */
function formsOf(value: string): string[] {
  const json = JSON.stringify(value).slice(1, -1);
  const forms = [
    encodeURIComponent(value.toWellFormed()),
    new URLSearchParams({ '': value }).toString().slice(1),
    json,
    json.replaceAll('/', '\\/'),
    // Gson's way.
    json.replace(/[<>&=']/g, (char) => `\\u00${char.charCodeAt(0).toString(16)}`),
    Buffer.from(value).toString('base64').replace(/=+$/, ''),
    ...value.split('\n'),
  ];
  return [...new Set([value, ...forms.filter((form) => form.trim().length > SHORTEST)])];
}
