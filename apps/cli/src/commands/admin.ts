import type { FarmClient } from '#client';
import { Id, type Role, type TokenChoice, type TokenScope } from '#contracts';
import { Failure } from '../failure.ts';
import { connect, publicUrlOf } from '../farm/connect.ts';
import { readSecret } from '../read-secret.ts';
import { logLine, type Output, printJson, printTable } from '../terminal.ts';

/** Prints a list under its one key: as it came, or as a table of the fields named. */
function printList<Row extends Record<Field, string | boolean | null>, Field extends string>(
  { json }: Output,
  list: Record<string, Row[]>,
  fields: Field[],
): void {
  if (json) return printJson(list);
  const [name, rows = []] = Object.entries(list)[0] ?? [];
  if (rows.length === 0) return console.log(`No ${name}.`);
  const headings = fields.map((field) => field.replace(/_at$/, '').replace('_', ' ').toUpperCase());
  printTable(
    headings,
    rows.map((row) => fields.map((field) => row[field]?.toString() ?? null)),
  );
}

export async function dashboard(): Promise<void> {
  const client = connect();
  console.log((await publicUrlOf(client)) + (await client.signInLink()).path);
}

export async function listSecrets(output: Output): Promise<void> {
  printList(output, await connect().secrets(), ['name', 'updated_at']);
}

export async function setSecret(
  name: string,
  _options: unknown,
  { args }: { args: string[] },
): Promise<void> {
  if (args.length > 1)
    throw new Failure(
      'usage',
      'The value comes from standard input, so that no history keeps it. Give only the name',
    );
  await connect().setSecret(name, await readSecret(name));
  console.log(`Set. Cases refer to it as \${secrets.${name}}`);
}

export async function deleteSecret(name: string): Promise<void> {
  await connect().deleteSecret(name);
  console.log(`Deleted ${name}.`);
}

export async function listTokens(output: Output): Promise<void> {
  printList(output, await connect().tokens(), ['id', 'role', 'scope', 'expires_at', 'created_by', 'name']);
}

export async function addToken(
  name: string,
  { role, scope, days, expiry }: { role: Role; scope?: TokenScope; days?: number; expiry: boolean },
): Promise<void> {
  const made = await connect().createToken({ name, role, scope, expires_in_days: expiry ? days : null });
  console.log(made.token);
  const ends = made.expires_at ? `expires on ${made.expires_at.slice(0, 10)}` : 'never expires';
  logLine(`It is shown this once, and ${ends}. Give it to its user as TAPFARM_TOKEN.`);
}

async function tokenId(client: FarmClient, name: string): Promise<string> {
  const ids = (await client.tokens()).tokens.flatMap((token) => (token.name === name ? token.id : []));
  const [id, another] = ids;
  if (id === undefined)
    throw new Failure('usage', `There is no token "${name}". "tapfarm tokens" lists them`);
  if (another)
    throw new Failure('usage', `Several tokens are named "${name}". Give one's id: ${ids.join(', ')}`);
  return id;
}

export async function revokeToken(named: string, { tokens }: TokenChoice): Promise<void> {
  const client = connect();
  const id = Id.safeParse(named).data ?? (await tokenId(client, named));
  const orphans = async (): Promise<string[]> =>
    (await client.people.list()).people.flatMap(({ email, invited_by: all }) =>
      all.flatMap(({ name, revoked }) => (revoked ? `${email} (invited by ${name})` : [])),
    );
  const before = await orphans();
  await client.revokeToken(id, tokens);
  console.log('Revoked.');
  const left = (await orphans()).filter((each) => !before.includes(each));
  if (left.length > 0)
    logLine(`warning: These still have access: ${left.join(', ')}. "tapfarm people role EMAIL none" ends it`);
}
