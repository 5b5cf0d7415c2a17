import { type Element, type Screen, shortId, visibleElements } from '#screen';
import { wordsOf } from './hit.ts';

/** A field of such a name is secret even if it shows its text. */
const SECRET_NAME = /pass(?:word|wd|code|phrase)|pwd|(?<![a-z])(?:pin|cvv|cvc)(?![a-z])|密码/i;
/** Bullets, with perhaps the character that was typed last. */
const MASK = /[•●∙⬤]{2}|^[•●∙⬤].?$/u;
/** Shorter texts turn up in labels by chance. */
const LEAST_LENGTH = 4;

const nameOf = (field: Element): string => `${shortId(field)} ${field.hint}`.trim();

/** Keeps what secret fields hold out of every screen that the recorder works with. */
export class Secrets {
  /** An eye button makes a password an ordinary field. It is known again by a name that is its alone. */
  readonly #names = new Set<string>();
  /** Or else by its place among the fields of the screen before. */
  #places = new Set<string>();
  /** What secret fields have shown in the clear. */
  readonly #shown = new Map<string, string>();

  hideIn(screen: Screen): void {
    const fields = screen.windows.flatMap(({ elements }) => elements.filter(({ editable }) => editable));
    const places = new Set<string>();
    for (const [at, field] of fields.entries()) {
      const name = nameOf(field);
      const place = [name, at, fields.length, field.bounds[0], field.bounds[2]].join();
      const unique = name !== '' && !fields.some((other) => other !== field && nameOf(other) === name);
      const caption = `${name} ${field.desc} ${field.children.map(wordsOf).join(' ')}`;
      field.password ||=
        (unique ? this.#names.has(name) : this.#places.has(place)) || SECRET_NAME.test(caption);
      if (!field.password) continue;
      if (unique) this.#names.add(name);
      places.add(place);
      // To the shell driver an empty field's text is its hint, which other labels may well repeat.
      const { text } = field;
      const isHint = /^\D*\b(?:password|pin)\b\D*$/i.test(text);
      if (text.length >= LEAST_LENGTH && !MASK.test(text) && !isHint) this.#shown.set(name, text);
      // A mask tells the length, and for a moment the last character.
      field.text = '';
      if (this.isPrivate(field.desc)) field.desc = '';
    }
    this.#places = places;
  }

  readonly isPrivate = (label: string): boolean =>
    MASK.test(label) || [...this.#shown.values()].some((text) => label.includes(text));
}

export function passwordOn(screen: Screen): Element | undefined {
  const fields = visibleElements(screen).filter(({ password }) => password);
  return fields.find(({ focused }) => focused) ?? fields[0];
}
