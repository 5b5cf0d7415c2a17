import { LATENCY_PROFILES, parseApp, Phone } from '#simulator';
import { startEmbedded } from '../../tests/support/farm.ts';
import { literalModel } from '../../tests/support/literal-model.ts';
import { startModelServer } from '../../tests/support/model-server/index.ts';
import { attach } from '../../tests/support/phones.ts';
import { Sandbox } from '../../tests/support/sandbox.ts';

const STEPS = 200;
const APP = 'com.example.book';

/** What a turn of the autopilot costs on a farm, once the model's time and the phone's are taken away. */
export async function benchTurns(): Promise<void> {
  const lines = Array.from({ length: 8 }, (_, at) => ({
    type: 'text',
    text: `Line ${at} of page {{n}}, which has a good many words in it`,
  }));
  const body = [
    { type: 'button', text: 'Next', on_tap: [{ set: { n: '{{n + 1}}' } }] },
    { type: 'text', text: 'Page {{n}}' },
    ...lines,
  ];
  const app = parseApp({
    package: APP,
    label: 'Book',
    start: 'main',
    vars: { n: 0 },
    screens: { main: { body } },
  });
  const phone = new Phone({ serial: 'book', apps: [app], latency: 'fast' });
  const sandbox = new Sandbox();
  const server = await startModelServer({ brain: literalModel });
  sandbox.defer(() => server.close());
  try {
    await attach(sandbox, [phone]);
    const farm = await startEmbedded(sandbox);
    await farm.idle(1);
    console.log(`\nA task of ${STEPS} steps in words, on a farm (modelled)`);
    for (const transport of ['chat', 'responses', 'websocket'] as const) {
      await farm.client.model.set({ model: 'literal', base_url: server.url, transport });
      let reads = 0;
      const count = (command: object): void =>
        void (reads += Number(JSON.stringify(command).includes('/source')));
      phone.on('command', count);
      const goal = `${'tap "Next"; '.repeat(STEPS)}expect "Page ${STEPS}"`;
      const { id } = await farm.submit([{ do: goal }], {
        app: APP,
        // Or the first transport's steps would be replayed for the others.
        replay: { kept: 'none' },
        autopilot: { max_steps: STEPS, max_tokens: 20_000_000 },
      });
      let trace = await farm.ended({ id });
      while (trace.verdict === null) trace = await farm.ended({ id });
      phone.off('command', count);
      if (trace.verdict !== 'passed') throw new Error(`The task ended ${trace.verdict}: ${trace.reason}`);

      const calls = await farm.client.allModelCalls(id);
      if (calls.length < STEPS) throw new Error(`The task made only ${calls.length} model calls`);
      const waited = calls
        .filter(({ role }) => role !== 'summary')
        .reduce((sum, { meter }) => sum + meter.duration_ms, 0);
      const { read, input } = LATENCY_PROFILES.fast;
      const own =
        (trace.attempts[0]?.steps.at(-1)?.duration_ms ?? NaN) -
        waited -
        reads * Number(read) -
        STEPS * Number(input);
      const appending = calls.filter((call) => call.append_only).length / calls.length;
      const largest = Math.max(...calls.map(({ meter }) => meter.input_tokens ?? 0));
      console.log(
        `  ${transport.padEnd(9)}  own time ${(own / STEPS).toFixed(1)} ms a turn; relay and model server ${(waited / STEPS).toFixed(1)} ms; ` +
          `${(appending * 100).toFixed(1)}% of requests append; largest ${largest} tokens`,
      );
    }
  } finally {
    await sandbox.close();
  }
}
