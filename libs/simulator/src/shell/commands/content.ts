import { interpolate } from '../../app/expression.ts';
import { splitUri } from '../../app/intent.ts';
import { Variables } from '../../app/variables.ts';
import type { Device } from '../../phone/device.ts';
import { fail, print, readOptions, type Command } from '../command.ts';

/** The bytes behind a URI, or the exception that opening it throws. */
function open({ packages, activities }: Device, uri: string): Buffer | string {
  const { host } = splitUri(uri);
  for (const { app, name, storage, uid } of packages.all()) {
    if (!app || !('screens' in app)) continue;
    const entries = Object.entries(app.content ?? {});
    if (!entries.some(([each]) => splitUri(each).host === host)) continue;
    const entry = entries.find(([each]) => each === uri)?.[1];
    if (entry === undefined) return `java.io.FileNotFoundException: No content at ${uri}`;
    const { text = '', base64, exported = true } = typeof entry === 'string' ? { text: entry } : entry;
    if (!exported)
      return `java.lang.SecurityException: Permission Denial: opening provider ${name}.Provider from (null) (pid=9001, uid=2000) that is not exported from UID ${uid}`;
    if (base64 !== undefined) return Buffer.from(base64, 'base64');
    const variables = activities.tasks.get(name)?.process.variables() ?? new Variables(app, storage).all();
    return Buffer.from(interpolate(text, (variable) => variables[variable] ?? null));
  }
  return `java.lang.IllegalStateException: Could not find provider: ${host}`;
}

/** Only `content read`. Every failure exits 0. */
export const content: Command = (call) => {
  const { operands, value } = readOptions(call.args, { '--uri': 1, '--user': 1 });
  const uri = value('--uri');
  if (operands[0] !== 'read' || uri === undefined) {
    const problem =
      operands[0] === 'read'
        ? 'Content provider URI not specified. Did you specify --uri argument?'
        : `Unsupported operation: ${operands[0] ?? ''}`;
    return print(call, ['usage: adb shell content [subcommand] [options]', '', `[ERROR] ${problem}`]);
  }
  const result = open(call.device, uri);
  if (typeof result === 'string') {
    const frame = '\tat com.android.commands.content.Content.main(Content.java:735)';
    return fail(call, `Error while accessing provider:${splitUri(uri).host}\n${result}\n${frame}`, 0);
  }
  call.out(result);
  return 0;
};
