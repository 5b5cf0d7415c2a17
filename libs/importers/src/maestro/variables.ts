import { parse as parsePath } from 'node:path';
import { type Script, VariableName, type Variables } from '#contracts';

export const COPIED_TEXT = 'MAESTRO_COPIED_TEXT';
/** Maestro's `$${PRICE}` is a dollar sign and a value. Ours is an escape, so the sign needs a variable. */
export const DOLLAR = 'MAESTRO_DOLLAR';

/** What Maestro evaluates: anything but a dollar sign, up to the last brace. A backslash makes it text. */
const SCRIPT = /([\\$]?)\$\{([^$]*)\}/g;
/** Names that mean something to its JavaScript. */
const RESERVED =
  /^(?:true|false|null|undefined|NaN|Infinity|this|output|maestro|http|faker|json|relativePoint)$/;

/** Maestro's text as ours, and the JavaScript in it, which has no translation. */
export function translate(source: string): { text: string; scripts: string[] } {
  const scripts: string[] = [];
  const text = source.replace(SCRIPT, (whole, before: string, inner: string) => {
    const script = whole.slice(before.length);
    if (before === '\\') return /^\$\{(?:secrets\.)?[A-Za-z_]\w*\}/.test(script) ? `$${script}` : script;
    const name = inner.trim() === 'maestro.copiedText' ? COPIED_TEXT : inner.trim();
    if (name === '') return before;
    if (!VariableName.safeParse(name).success || RESERVED.test(name)) scripts.push(script);
    const reference = `\${${scripts.at(-1) === script ? 'script' : name}}`;
    return before ? `\${${DOLLAR}}${reference}` : reference;
  });
  return { text, scripts };
}

/** The variables that need no `env` or `--var`, as far as a case mentions them. */
export function builtInVariables(script: Script, file: string): Variables {
  const all = {
    MAESTRO_FILENAME: parsePath(file).name,
    MAESTRO_SHARD_ID: '1',
    MAESTRO_SHARD_INDEX: '0',
    [COPIED_TEXT]: '',
    [DOLLAR]: '$',
  };
  const written = JSON.stringify(script);
  return Object.fromEntries(Object.entries(all).filter(([name]) => written.includes(`\${${name}}`)));
}
