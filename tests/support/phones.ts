import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, connect, createServer } from 'node:net';
import { promisify } from 'node:util';
import { type Phone, serveAdbd, serveAdbServer } from '#simulator';
import { findProgram } from './programs.ts';
import type { Sandbox } from './sandbox.ts';
import { until } from './until.ts';

const adb = findProgram('adb');

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await promisify(server.close.bind(server))();
  return port;
}

export function listens(port: number) {
  const socket = connect(port, '127.0.0.1');
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

/**
 * Attaches phones to a private adb server, which the sandbox's commands then use. It is the real one
 * wherever adb is installed. Gives each phone's serial.
 */
export async function attach(sandbox: Sandbox, phones: Phone[]) {
  for (const phone of phones) sandbox.defer(() => phone.close());
  if (!adb) {
    const server = await serveAdbServer(phones);
    sandbox.defer(() => server.close());
    sandbox.env.ANDROID_ADB_SERVER_PORT = String(server.port);
    return phones.map(({ serial }) => serial);
  }

  const plug = await startAdb(sandbox);
  return Promise.all(
    phones.map(async (phone) => {
      const adbd = await serveAdbd(phone);
      sandbox.defer(() => adbd.close());
      return plug(adbd.port);
    }),
  );
}

/** Unplugs, for half a second, whichever of these phones first gets an input. */
export function unplugAtFirstInput(phones: Phone[]) {
  const unplugs = phones.map((phone) => () => {
    phone.inject({ kind: 'unplug', ms: 500 });
    phones.forEach((each, at) => each.off('input', unplugs[at]!));
  });
  phones.forEach((phone, at) => phone.on('input', unplugs[at]!));
}

/** Starts the sandbox's own real adb server. Gives the way to connect an adbd to it by its port, which gives the serial. */
export async function startAdb(sandbox: Sandbox) {
  if (!adb) throw new Error('This needs adb on the PATH.');
  const port = await freePort();
  // This server must find neither the developer's emulators nor their phones.
  Object.assign(sandbox.env, {
    ANDROID_ADB_SERVER_PORT: String(port),
    ADB_LOCAL_TRANSPORT_MAX_PORT: '0',
    ADB_EMU: '0',
    ADB_USB: '0',
    ADB_MDNS: '0',
  });
  const server = spawn(adb, ['nodaemon', 'server'], { env: sandbox.env, stdio: 'ignore' });
  const exited = once(server, 'exit');
  sandbox.defer(() => (server.kill('SIGKILL'), exited));
  await until('the adb server', () => listens(port));
  const plug = async (adbdPort: number) => {
    const serial = `127.0.0.1:${adbdPort}`;
    await promisify(execFile)(adb, ['connect', serial], { env: sandbox.env });
    await promisify(execFile)(adb, ['-s', serial, 'wait-for-device'], { env: sandbox.env });
    return serial;
  };
  return Object.assign(plug, { pid: server.pid! });
}
