import { type LatencyName, type LatencyProfile, Phone } from '#simulator';
import { APP_DELAYS } from './app.ts';
import { INPUTS } from './steps.ts';

/** The modelled times of a run. Each kind of operation has its own sequence, which the seed fixes. */
export function drawsOf(latency: LatencyName, seed: number): Phone['device']['latency'] {
  const phone = new Phone({ serial: 'draws', apps: [], latency, seed });
  phone.close();
  return phone.device.latency;
}

/**
 * The safe floor from launch to last input: the launch, the app's delays, two reads and one input for each step that
 * sends one, and a read-back for each text. Waits and assertions add nothing, since the next step's reads serve them.
 */
export function floorMs(latency: LatencyName, seed: number): number {
  const operations = INPUTS.flatMap((step): (keyof LatencyProfile)[] =>
    step.kind === 'type' ? ['read', 'read', 'setText', 'read'] : ['read', 'read', 'input'],
  );
  // The span ends during the last input.
  operations.pop();
  const draws = drawsOf(latency, seed);
  const times = [
    draws.draw('launch'),
    ...Object.values(APP_DELAYS),
    ...operations.map((each) => draws.draw(each)),
  ];
  return times.reduce((sum, ms) => sum + ms);
}
