// A parent process for the tests to signal. It prints how to reach its database, and stops it when told.
import { startEmbeddedDb } from '../src/index.ts';

const db = await startEmbeddedDb({ dataDir: process.argv[2] ?? '' });
process.on('SIGINT', () => console.log('interrupted'));
process.stdin.resume().on('end', () => void db.stop());
console.log(JSON.stringify(db.connection));
