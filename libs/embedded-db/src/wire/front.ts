import { randomBytes } from 'node:crypto';
import { createServer } from 'node:net';
import type { ChildSettings } from '../child-protocol.ts';
import type { Session, Settings } from '../session.ts';
import { Connection } from './connection.ts';
import { SqlError } from './messages.ts';
import { listenPrivately } from './private-socket.ts';

export interface Front {
  address: { host: string; port: number; password: string };
  close(): void;
}

/** What clients expect to be told as they sign in. */
const ANNOUNCED = [
  'server_version',
  'server_encoding',
  'client_encoding',
  'DateStyle',
  'TimeZone',
  'integer_datetimes',
  'standard_conforming_strings',
];

/** Makes the one session look like a PostgreSQL server to any number of local clients. */
export async function openFront(
  session: Session,
  { dataDir, idleTransactionMs }: ChildSettings,
): Promise<Front> {
  const password = randomBytes(24).toString('base64url');
  const rules = { password, idleTransactionMs, serverParameters: await serverParameters(session) };
  const connections = new Set<Connection>();

  const server = createServer((socket) => {
    const connection = new Connection(socket, rules);
    connections.add(connection);
    // A rejection means that the session is broken, and is left to end the process.
    void connection.serve(session).finally(() => connections.delete(connection));
  });
  const socket = await listenPrivately(server, dataDir);
  process.once('exit', () => socket.remove());

  return {
    address: { host: socket.host, port: socket.port, password },
    close() {
      server.close();
      for (const connection of connections)
        connection.dismiss(new SqlError('57P01', 'the database is stopping'));
    },
  };
}

async function serverParameters(session: Session): Promise<Settings> {
  const [values = []] = await session.query(
    `SELECT ${ANNOUNCED.map((name) => `current_setting('${name}')`).join()}`,
  );
  return new Map(ANNOUNCED.map((name, index) => [name, values[index] ?? '']));
}
