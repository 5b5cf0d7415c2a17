// A thread of the database's process. The main thread stops in good order when the parent dies, but it
// cannot notice while a long query runs, and would keep the folder locked until then.
import { workerData } from 'node:worker_threads';

const POLL_MS = 250;
const GRACE_MS = 1500;

const poll = setInterval(() => {
  // An orphan gets a new parent. (Windows ends it with the old one.)
  if (process.ppid === workerData) return;
  clearInterval(poll);
  setTimeout(() => process.kill(process.pid, 'SIGKILL'), GRACE_MS);
}, POLL_MS);
