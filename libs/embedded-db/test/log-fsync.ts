// Preloaded into the database's process: logs the inode behind every fsync.
import fs from 'node:fs';

const { fsyncSync } = fs;
fs.fsyncSync = (descriptor) => {
  fsyncSync(descriptor);
  fs.appendFileSync(process.env.FSYNC_LOG ?? '', `${fs.fstatSync(descriptor).ino}\n`);
};
