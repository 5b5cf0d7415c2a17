import {
  type Message,
  type ModelAnswer,
  type ModelRequest,
  ModelRole,
  type ModelSettings,
  type Probe,
  type Reply,
  type Tool,
} from '#contracts';
import { addressOf, chooseModel, transportOf } from './choice.ts';

type Finding = Probe['findings'][number];
type Who = Pick<ModelRequest, 'role' | 'fallback'>;
type Ask = (request: ModelRequest) => Promise<ModelAnswer>;

const REPORT: Tool = {
  name: 'report',
  description: 'Gives your answer',
  parameters: {
    type: 'object',
    properties: { answer: { type: 'string', description: 'One word' } },
    required: ['answer'],
    additionalProperties: false,
  },
  small: true,
};
const GREETING: Message = { role: 'user', text: 'Report the word "ready".' };
const PILOT: Who = { role: 'pilot', fallback: false };
const COLOUR = 'yellow';

function requestOf(who: Who, messages: Message[]): ModelRequest {
  const instructions = 'This is a test of the connection. Answer by calling the tool.';
  return { ...who, instructions, tools: [REPORT], messages, place: 'probe', shared: 0, append_only: null };
}

function toolFinding({ reply, fault, meter: { model } }: ModelAnswer): Finding {
  const about = 'tool calls';
  if (reply?.calls.some(({ name }) => name === REPORT.name))
    return { about, state: 'ok', message: `${model} calls tools` };
  const why =
    fault?.message ??
    'It answered without calling the tool. Choose a model that can, and have its server parse tool calls';
  return { about, state: 'problem', message: `${model}: ${why}` };
}

/** A second turn of the same conversation, so that it also tries a tool's output and a continued response. */
async function imageFinding(ask: Ask, first: Reply): Promise<Finding> {
  const { default: sharp } = await import('sharp');
  const image = await sharp({ create: { width: 128, height: 128, channels: 3, background: COLOUR } })
    .jpeg()
    .toBuffer();
  const { reply, fault, meter } = await ask(
    requestOf(PILOT, [
      GREETING,
      first,
      ...first.calls.map(({ id }): Message => ({ role: 'tool', call_id: id, text: 'Noted' })),
      {
        role: 'user',
        text: 'Report the colour of this image, in English.',
        images: [image.toString('base64')],
      },
    ]),
  );
  const finding = (state: Finding['state'], message: string): Finding => ({
    about: 'images',
    state,
    message,
  });
  if (fault?.kind === 'no_images')
    return finding('note', `${meter.model} works from text alone. ${fault.message}`);
  if (!reply) return finding('problem', `${meter.model}: ${fault?.message}`);
  const said = reply.text + reply.calls.map((call) => call.arguments).join('');
  return said.toLowerCase().includes(COLOUR)
    ? finding('ok', `${meter.model} reads images`)
    : finding(
        'note',
        `${meter.model} took an image, but did not name its colour. If it is text-only, set its setting "images" to false`,
      );
}

/** Tries the pilot's model in full, and a tool call of each other model that the settings name. */
export async function probe(settings: ModelSettings, ask: Ask): Promise<Probe> {
  const where = `${transportOf(settings)} at ${addressOf(settings).origin}`;
  const first = await ask(requestOf(PILOT, [GREETING]));
  if (!first.reply)
    return {
      findings: [{ about: 'transport', state: 'problem', message: `${where}: ${first.fault?.message}` }],
    };

  const findings: Finding[] = [
    { about: 'transport', state: 'ok', message: `${where} answered in ${first.meter.duration_ms} ms` },
    toolFinding(first),
    await imageFinding(ask, first.reply),
  ];
  const tried = new Set([first.meter.model]);
  for (const who of ModelRole.options.flatMap((role) =>
    [false, true].map((fallback) => ({ role, fallback })),
  )) {
    const { model } = chooseModel(settings, who);
    if (tried.has(model)) continue;
    tried.add(model);
    findings.push(toolFinding(await ask(requestOf(who, [GREETING]))));
  }
  if (first.meter.input_tokens === null)
    findings.push({
      about: 'usage',
      state: 'note',
      message: 'The provider reports no usage, so tokens and cost are unknown',
    });
  return { findings };
}
