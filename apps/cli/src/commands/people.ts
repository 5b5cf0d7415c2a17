import type { FarmClient } from '#client';
import type { AuditQuery, PassLink, Person, Role, TokenChoice } from '#contracts';
import { Failure } from '../failure.ts';
import { connect } from '../farm/connect.ts';
import { logLine, type Output, printJson, printTable } from '../terminal.ts';

function idOf(among: { id: string; email: string }[], email: string, what: string): string {
  const found = among.find((each) => each.email === email.trim().toLowerCase());
  if (found) return found.id;
  throw new Failure('usage', `There is no ${what} with the email ${email}. "tapfarm people" lists them`);
}

async function find(email: string): Promise<[FarmClient, string]> {
  const client = connect();
  return [client, idOf((await client.people.list()).people, email, 'person')];
}

function printLink(client: FarmClient, { email, url, path, expires_at: until }: PassLink): void {
  console.log(url ?? client.url + path);
  logLine(`Hand it to ${email} and nobody else. It works once, until ${until}.`);
}

function invitersOf({ invited_by: all }: Person): string | null {
  return all.map(({ name, revoked }) => (revoked ? `${name} (revoked)` : name)).join(', ') || null;
}

export async function list({ json }: Output): Promise<void> {
  const client = connect();
  const [{ people }, { invitations }] = await Promise.all([
    client.people.list(),
    client.people.invitations(),
  ]);
  if (json) return printJson({ people, invitations });
  if (people.length + invitations.length === 0)
    return console.log('No people. "tapfarm people invite EMAIL" prints a link.');
  const roleOf = (each: { role: Role | null; farm_admin: boolean }): string | null =>
    each.farm_admin ? 'farm admin' : each.role;
  printTable(
    ['EMAIL', 'ROLE', 'SIGNED IN', 'INVITED BY', 'NAME'],
    [
      ...people.map((person) => [
        person.email,
        roleOf(person),
        person.signed_in_at,
        invitersOf(person),
        person.name,
      ]),
      ...invitations.map((invitation) => [
        invitation.email,
        roleOf(invitation),
        'invited',
        invitation.created_by,
        null,
      ]),
    ],
  );
}

export async function invite(
  email: string,
  { role, farmAdmin }: { role: Role; farmAdmin?: boolean },
): Promise<void> {
  const client = connect();
  printLink(client, await client.people.invite({ email, role, farm_admin: farmAdmin }));
}

export async function withdraw(email: string): Promise<void> {
  const { people } = connect();
  await people.withdraw(idOf((await people.invitations()).invitations, email, 'invitation'));
  console.log('Withdrawn.');
}

export async function setRole(email: string, role: Role | 'none', { tokens }: TokenChoice): Promise<void> {
  const [client, id] = await find(email);
  await client.people.setRole(id, role === 'none' ? null : role, tokens);
  console.log('Changed.');
}

export async function farmAdmin(email: string, answer: 'yes' | 'no', { tokens }: TokenChoice): Promise<void> {
  const [client, id] = await find(email);
  if (answer === 'yes') return invite(email, { role: 'viewer', farmAdmin: true });
  await client.people.change(id, { farm_admin: false }, tokens);
  console.log('Changed.');
}

export async function reset(email: string, { tokens }: TokenChoice): Promise<void> {
  const [client, id] = await find(email);
  printLink(client, await client.people.reset(id, tokens));
}

export async function remove(email: string, { tokens }: TokenChoice): Promise<void> {
  const [client, id] = await find(email);
  await client.people.remove(id, tokens);
  console.log('Removed.');
}

export async function audit(
  text: string | undefined,
  { json, ...query }: Output & AuditQuery,
): Promise<void> {
  const page = await connect().people.audit({ ...query, text });
  if (json) return printJson(page);
  if (page.entries.length === 0) return console.log('No entries.');
  printTable(
    ['TIME', 'PROJECT', 'WHO', 'FROM', 'ACTION', 'TARGET', 'DETAILS'],
    page.entries.map(({ at, project, actor, address, action, target, details, refusal }) => [
      at,
      project,
      actor,
      address,
      refusal ? `${action} (refused: ${refusal})` : action,
      target,
      Object.entries(details)
        .map(([name, value]) => `${name}=${value}`)
        .join(' '),
    ]),
  );
  if (page.next_before !== null) logLine(`For older entries, add --before ${page.next_before}`);
}
