#!/usr/bin/env node
// The `tapfarm` command. It has to load on Node 20, so it imports the product only once it knows better.
import module from 'node:module';
import { nodeIsRecent } from './node-version.js';
import { holdTether } from './tether.js';

if (nodeIsRecent(process.versions.node)) {
  holdTether();
  module.enableCompileCache();
  await import(new URL('../../dist/apps/cli/src/main.js', import.meta.url).href);
} else {
  const { reportFailure } = await import('./failure.js');
  const { recentNode } = await import('./recent-node.js');
  const { relay } = await import('./relay.js');
  try {
    relay(recentNode(), process.argv.slice(1));
  } catch (error) {
    reportFailure(error);
  }
}
