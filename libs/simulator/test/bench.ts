import { Agent, request } from 'node:http';
import type { Duplex } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { Adb } from '@devicefarmer/adbkit';
import { SERVER_APK_PATH, TEST_APK_PATH } from 'appium-uiautomator2-server';
import { Parser } from 'htmlparser2';
import { Phone, serveAdbServer, type PhoneOptions } from '../src/index.ts';

export const SHOP = 'com.example.shop';
export const INSTRUMENT =
  'am instrument -w io.appium.uiautomator2.server.test/androidx.test.runner.AndroidJUnitRunner';

export const quote = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;

export function nodesIn(xml: string) {
  const nodes: Record<string, string>[] = [];
  new Parser({ onopentag: (_, attributes) => void nodes.push(attributes) }, { xmlMode: true }).end(xml);
  return nodes;
}

export function centre(node: Record<string, string> | undefined) {
  const [left = 0, top = 0, right = 0, bottom = 0] = node?.bounds?.match(/\d+/g)?.map(Number) ?? [];
  return { x: Math.floor((left + right) / 2), y: Math.floor((top + bottom) / 2) };
}

/** The limit guards against a hang, and measures nothing. */
export async function eventually<Result>(probe: () => Result | Promise<Result>) {
  for (const deadline = Date.now() + 90_000; Date.now() < deadline; await sleep(20)) {
    const result = await probe();
    if (result) return result;
  }
  throw new Error(`Never held: ${probe.toString()}`);
}

const open: (() => Promise<void>)[] = [];
export async function closeBenches() {
  await Promise.all(open.splice(0).map((close) => close()));
}

/** A phone, reached as a driver reaches it: through adbkit. */
export async function bench(options: Partial<PhoneOptions> = {}) {
  const phone = new Phone({ serial: 'sim-1', ...options });
  const server = await serveAdbServer([phone]);
  const client = Adb.createClient({ host: '127.0.0.1', port: server.port });
  const device = client.getDevice(phone.serial);
  const agent = new Agent({ keepAlive: true });
  agent.createConnection = (_, done) => {
    device.openTcp(6790).then(
      (socket) => done?.(null, socket),
      (error: Error) => done?.(error, undefined as unknown as Duplex),
    );
    return undefined;
  };
  open.push(async () => {
    agent.destroy();
    phone.close();
    await server.close();
  });

  async function shell(line: string) {
    const wire = await buffer(await device.openLocal(`shell,v2,raw:${line}`));
    const parts: Buffer[][] = [[], [], [], []];
    for (let at = 0; at < wire.length; at += 5 + wire.readUInt32LE(at + 1)) {
      parts[wire.readUInt8(at)]?.push(wire.subarray(at + 5, at + 5 + wire.readUInt32LE(at + 1)));
    }
    const [, out, err, exit] = parts.map((each) => Buffer.concat(each));
    return { out: String(out), err: String(err), status: exit?.[0] };
  }

  function http(method: string, path: string, body?: object) {
    return new Promise<{ status?: number; sessionId: string; value: ReturnType<typeof JSON.parse> }>(
      (resolve, reject) => {
        const sent = request({ agent, method, path }, (response) => {
          buffer(response).then(
            (data) => resolve({ status: response.statusCode, ...JSON.parse(data.toString() || '{}') }),
            reject,
          );
        });
        sent.on('error', reject).end(body && JSON.stringify(body));
      },
    );
  }

  async function startServer() {
    for (const apk of [SERVER_APK_PATH, TEST_APK_PATH])
      await device.install(apk, { allowTestPackages: true });
    const instrumentation = await device.openLocal(`shell:${INSTRUMENT}`);
    await eventually(() => http('GET', '/status').catch(() => undefined));
    const { sessionId } = await http('POST', '/session', {
      capabilities: { firstMatch: [{}], alwaysMatch: {} },
    });
    const call = (method: string, path: string, body?: object) =>
      http(method, `/session/${sessionId}${path}`, body);
    await call('POST', '/appium/settings', { settings: { waitForIdleTimeout: 0, enableMultiWindows: true } });
    const source = async () => nodesIn((await call('GET', '/source')).value);
    const find = async (label: string) =>
      (await source()).find(
        (node) =>
          node.text === label ||
          node['content-desc'] === label ||
          node['resource-id']?.endsWith(`:id/${label}`),
      );
    const click = (offset: { x: number; y: number }) => call('POST', '/appium/gestures/click', { offset });
    const still = (label: string) =>
      eventually(async () => {
        const before = await find(label);
        await sleep(30);
        return before?.bounds === (await find(label))?.bounds ? before : undefined;
      });
    const tap = async (label: string) => click(centre(await still(label)));
    const fill = async (label: string, text: string) => {
      await tap(label);
      return call('POST', `/element/${(await call('GET', '/element/active')).value.ELEMENT}/value`, {
        text,
        replace: true,
      });
    };
    return { instrumentation, call, source, find, click, still, tap, fill };
  }

  const launch = (component = `${SHOP}/.MainActivity`) => shell(`am start -W -n ${component}`);
  return { phone, server, client, device, shell, http, startServer, launch };
}
