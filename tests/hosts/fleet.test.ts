import { once } from 'node:events';
import { describe, expect, test } from '@jest/globals';
import { Redis } from 'ioredis';
import { Client } from 'pg';
import { WebSocket } from 'ws';
import { AGENT_LINK_PATH, AGENT_PROTOCOL, CLOSE_REVOKED, PROTOCOL_HEADER } from '#contracts';
import type { Phone } from '#simulator';
import { fleetAvailable } from '../support/fleet-services.ts';
import { until } from '../support/until.ts';
import { gate, rack } from './rack.ts';

const headersOf = (token: string) => ({
  authorization: `Bearer ${token}`,
  [PROTOCOL_HEADER]: String(AGENT_PROTOCOL),
});

(fleetAvailable ? describe : describe.skip)('hosts of a fleet', () => {
  const { sandbox, stores, sql, client, hostUrl, phone, serve, addHost, device, host, run, submit, ended } =
    rack('fleet');

  /** What a host has once it is let in: its WebSocket, and a connection as its Redis user. */
  async function dial(token: string) {
    const socket = new WebSocket(hostUrl() + AGENT_LINK_PATH, {
      headers: headersOf(token),
    });
    const closed = once(socket, 'close').then(([code, reason]) => [code, String(reason)]);
    const { redis_url: url, host_id: id } = JSON.parse(String((await once(socket, 'message'))[0]));
    const redis = connect(url);
    await redis.ping();
    sandbox.defer(() => socket.terminate());
    return { id, url, socket, closed, redis, dropped: new Promise((resolve) => redis.once('end', resolve)) };
  }

  function connect(url: string) {
    const redis = new Redis(url, { retryStrategy: () => null }).on('error', () => undefined);
    sandbox.defer(() => redis.disconnect());
    return redis;
  }

  const letsIn = (url: string) =>
    connect(url)
      .ping()
      .then(
        () => true,
        () => false,
      );

  async function startCommand(name: string, phones: Phone[], args: string[] = []) {
    const token = (await sandbox.run(['hosts', 'add', name])).stdout.trim();
    const env = {
      TAPFARM_URL: hostUrl(),
      TAPFARM_TOKEN: token,
      ANDROID_ADB_SERVER_PORT: String(await serve(phones)),
    };
    const start = async () => {
      const agent = sandbox.start(['agent', '--enrol-emulators', ...args], env);
      await agent.prints(/Connected/);
      return agent;
    };
    const agent = await start();
    for (const { serial } of phones) await device(`${name}/${serial}`, { state: 'idle' });
    return { start, agent };
  }

  test("a host's Redis user reaches its own queue, and no other, no pub/sub and no list of keys", async () => {
    const [mine, theirs] = [
      await dial((await client().addHost('mine')).token),
      await dial((await client().addHost('theirs')).token),
    ];
    const [own, other] = [mine, theirs].map(({ id }) => `tapfarm:host-${id}:wait`) as [string, string];
    expect(await mine.redis.llen(own)).toBe(0);
    const commands = [
      ['LLEN', other],
      ['LPUSH', other, 'x'],
      ['EVAL', `return redis.call('LLEN', '${other}')`, '0'],
      ['SUBSCRIBE', 'tapfarm:bus'],
      ['PSUBSCRIBE', '*'],
      ['PUBLISH', 'tapfarm:bus', 'x'],
      ['SCAN', '0'],
      ['KEYS', '*'],
      ['ACL', 'USERS'],
    ] as const;
    for (const [name, ...args] of commands)
      await expect(mine.redis.call(name, ...args)).rejects.toThrow(/NOPERM|ACL failure/);
  });

  test('revoking a token on one replica ends the WebSocket on another, and the Redis user', async () => {
    const linked = await dial((await client().addHost('revoked')).token);
    expect((await sandbox.run(['hosts', 'revoke', 'revoked'])).code).toBe(0);
    expect(await letsIn(linked.url)).toBe(false);
    expect(await linked.closed).toEqual([CLOSE_REVOKED, "This host's token was revoked"]);
    await linked.dropped;
    await host('revoked', { state: 'no_token' });

    // This one keeps only its Redis connection, and its token is revoked as any other is.
    const { id, token } = await client().addHost('lurking');
    const lurking = await dial(token);
    lurking.socket.terminate();
    await client().revokeToken(id);
    await lurking.dropped;
  });

  test('after a rotation the old token works until its grace expires, and only the new one afterwards', async () => {
    const { id, token, expires_at: expiry } = await client().addHost('rotated', { expires_in_days: 30 });
    expect(Date.parse(expiry!)).toBeGreaterThan(Date.now() + 29 * 86_400_000);
    const old = await dial(token);
    const next = (await sandbox.run(['hosts', 'rotate', 'rotated', '--grace', '5'])).stdout.trim();
    const { tokens } = await host('rotated');
    expect(tokens).toMatchObject([{ id, in_use: true }, { in_use: false }]);
    expect(Date.parse(tokens[0]!.expires_at!)).toBeLessThan(Date.now() + 300_000);
    expect(await old.redis.ping()).toBe('PONG');

    await sql('UPDATE "Token" SET "expiresAt" = now() WHERE id = $1', [id]);
    expect(await old.closed).toEqual([CLOSE_REVOKED, "This host's token has expired"]);
    await old.dropped;
    await dial(next);
    expect(await letsIn(old.url)).toBe(false);
  });

  test('a Redis that restarts gets back the users of good tokens, and not of one that was revoked meanwhile', async () => {
    const dead = await dial((await client().addHost('dead')).token);
    await addHost('alive', [phone('alive', 'one')]);
    const { redis } = stores.services.servers;
    await redis.stop('SIGKILL');
    await client().service.revokeHost(dead.id);
    expect((await dead.closed)[0]).toBe(CLOSE_REVOKED);
    await redis.start();
    expect((await run({ pool: 'alive' })).verdict).toBe('passed');
    expect(await letsIn(dead.url)).toBe(false);
  });

  test('a host is let in while Redis hangs', async () => {
    const { token } = await client().addHost('patient');
    const { pid } = stores.services.servers.redis;
    process.kill(pid, 'SIGSTOP');
    const socket = new WebSocket(hostUrl() + AGENT_LINK_PATH, {
      headers: headersOf(token),
      handshakeTimeout: 30_000,
    });
    const [first] = await once(socket, 'message').finally(() => process.kill(pid, 'SIGCONT'));
    socket.terminate();
    expect(JSON.parse(String(first))).toMatchObject({ type: 'welcome' });
  });

  test.concurrent('on SIGTERM a device agent finishes its attempt, takes no other, and exits', async () => {
    const [busy, spare] = [phone('term', 'busy'), phone('term', 'spare')];
    const { agent } = await startCommand('term', [busy, spare]);
    const { steps, open } = gate([busy]);
    const running = await submit({ id: 'term/busy' }, steps);
    await until('its first step', () => busy.inputs[0]);
    const exited = agent.stop('SIGTERM');
    await device('term/spare', { cause: 'host_stopping' });
    const waiting = await submit({ pool: 'term' });
    open();
    expect(await exited).toBe(0);
    expect(await client().task(running.id)).toMatchObject({ verdict: 'passed', attempts: [{ number: 1 }] });
    expect(await client().task(waiting.id)).toMatchObject({ status: 'queued', attempts: [] });
  });

  test.concurrent.each([
    ['a second signal', []],
    ['its time limit', ['--stop-timeout', '1']],
  ])('a stopping device agent hands its task back at %s', async (_, args) => {
    const name = `hurried-${args.length}`;
    const one = phone(name, 'one');
    const { agent } = await startCommand(name, [one], args);
    const task = await submit({ pool: name }, gate([one]).steps);
    await until('its first step', () => one.inputs[0]);
    agent.child.kill('SIGTERM');
    await agent.prints(/Stopping once/);
    expect(await (args.length > 0 ? agent.exited : agent.stop('SIGTERM'))).toBe(0);
    await until('its attempt to end', async () => (await client().task(task.id)).attempts[0]?.verdict);
    expect(await client().task(task.id)).toMatchObject({
      status: 'queued',
      attempts: [{ verdict: 'blocked' }],
    });
  });

  test.concurrent('a suite on several phones ends, and frees them all, though their device agent is killed', async () => {
    const phones = [phone('suite', 'a'), phone('suite', 'b')];
    const { agent, start } = await startCommand('suite', phones);
    const tasks = await Promise.all(
      phones.map(() => submit({ pool: 'suite' }, gate(phones).steps, { repeatable: false })),
    );
    await until('their first steps', () => phones.every(({ inputs }) => inputs[0]));
    await agent.stop('SIGKILL');
    await start();
    expect(await Promise.all(tasks.map(ended))).toMatchObject([
      { verdict: 'blocked' },
      { verdict: 'blocked' },
    ]);
    for (const { serial } of phones) await device(`suite/${serial}`, { state: 'idle' });
  });

  test('a claim that is read after its host has fallen silent does not stretch the lease', async () => {
    const { token } = await client().addHost('late');
    const { socket, id } = await dial(token);
    const instance = crypto.randomUUID();
    const facts = {
      stable_id: 'one',
      serial: 'one',
      model: 'Pixel',
      android: '14',
      api_level: 34,
      pool: 'late',
    };
    const devices = [{ ...facts, connection: 'online', emulator: true, busy: false, enrol: true }];
    const report = () =>
      socket.send(JSON.stringify({ type: 'report', seq: 1, instance, devices, leases: [] }));
    let heard = true;
    const reporting = setInterval(() => heard && report(), 500);
    sandbox.defer(() => clearInterval(reporting));
    await device('late/one', { state: 'idle' });
    const task = await submit({ pool: 'late' });
    const attempt = await until('its attempt', async () => (await client().task(task.id)).attempts[0]);
    const claim = async () => {
      const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
      const path = `/api/v1/agent/attempts/${attempt.id}/claim`;
      return (await fetch(hostUrl() + path, { method: 'POST', headers, body: JSON.stringify({ instance }) }))
        .status;
    };
    // A report may still be on its way.
    heard = false;
    await until('the claim to be refused', async () => {
      await sql(`UPDATE "Host" SET "seenAt" = now() - interval '20 s' WHERE id = $1`, [id]);
      return (await claim()) === 503;
    });
    heard = true;
    await until('the claim to be granted', async () => (await claim()) === 200);
    clearInterval(reporting);
    expect((await client().task(task.id)).attempts).toHaveLength(1);
    await client().cancel(task.id);
  });

  test('evidence that a deletion takes while another task is storing it is put back', async () => {
    // No other test has a screen of this size, so nothing else keeps its tree.
    await addHost('twice', [phone('twice', 'one', { width: 372 })]);
    const look = [{ expect: 'Settings' }];
    const first = await run({ pool: 'twice' }, look);
    const tree = (await client().trace(first.id)).attempts[0]!.steps[0]!.tree_url;
    const headers = { authorization: `Bearer ${sandbox.env.TAPFARM_TOKEN}` };
    const status = async () => (await fetch(client().url + tree, { headers })).status;

    // Holds the second upload between its look at the blob and its row.
    const db = new Client(stores.database);
    await db.connect();
    sandbox.defer(() => db.end());
    await db.query(`
      CREATE FUNCTION held() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NEW; END';
      CREATE TRIGGER held BEFORE INSERT ON "StepRecord" FOR EACH ROW EXECUTE FUNCTION held();
      SELECT pg_advisory_lock(1)`);
    const second = await submit({ pool: 'twice' }, look);
    const waiting = "SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND objid = 1 AND NOT granted";
    await until('its upload', async () => (await db.query(waiting)).rowCount);
    await client().batches.deleteTask(first.id);
    await until('the removal', async () => (await status()) === 404);
    await db.query('SELECT pg_advisory_unlock(1)');
    expect([(await ended(second)).verdict, await status()]).toEqual(['passed', 200]);
  });
});
