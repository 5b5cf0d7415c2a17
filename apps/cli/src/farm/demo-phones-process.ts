import { Phone, serveAdbServer } from '#simulator';

const MODELS = [
  { model: 'Simulated Phone', apiLevel: 34, width: 1080, height: 2400, density: 420 },
  { model: 'Simulated Compact', apiLevel: 30, width: 720, height: 1520, density: 320 },
  { model: 'Simulated Large', apiLevel: 35, width: 1440, height: 3120, density: 560 },
];

// The channel closes however the farm ends, kill -9 included.
process.once('disconnect', () => process.exit());
if (!process.connected) process.exit();

const phones = MODELS.map(
  (model, at) => new Phone({ ...model, serial: `demo-${at + 1}`, latency: 'fast', seed: at }),
);
process.send?.((await serveAdbServer(phones)).port);
