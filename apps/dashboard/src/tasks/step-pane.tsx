import { Anchor, Badge, Code, Group, SimpleGrid, Stack, Text } from '@mantine/core';
import type { CSSProperties, ReactNode } from 'react';
import { describeStep, fileUrl, type TraceStep } from '#contracts';
import { StepImage } from '../kit/step-image.tsx';
import { Duration } from '../kit/time.tsx';
import { defineWords, useLanguage } from '../kit/words.ts';
import { hasRun } from './reading.ts';
import { OriginBadges, RECEIPTS } from './step-labels.tsx';
import { useStepWords } from './step-words.ts';
import classes from './trace.module.css';
import { isLate, useSides } from './use-sides.ts';

const useWords = defineWords({
  before: ['Before', '之前'],
  after: ['After', '之后'],
  atInput: [(place: string) => `(as step ${place} acted)`, (place: string) => `步骤 ${place} 操作时`],
  atEnd: [(place: string) => `(as step ${place} ended)`, (place: string) => `步骤 ${place} 结束时`],
  late: [
    (place: string) => `(or just after step ${place} acted)`,
    (place: string) => `或步骤 ${place} 刚操作后`,
  ],
  whole: ['Open at full size', '查看原图'],
  error: ['What went wrong', '出错原因'],
  unknown: [
    'The input was sent and its reply was lost, so it may or may not have arrived.',
    '输入已发出但回执丢失，无法确定是否生效。',
  ],
  why: ['Why the model chose it', '模型的理由'],
  judgement: ["The checker's finding", '校验结论'],
  heal: ['How it was healed', '自愈方式'],
  within: ['Within', '所属'],
  notes: ['Notes', '备注'],
  taps: [(count: number) => `${count} taps arrived`, (count: number) => `已送达 ${count} 次点击`],
  call: ['Call', '调用'],
  output: ['What it read', '读取的内容'],
  from: [(source: string) => `Output from ${source}`, (source: string) => `输出来源：${source}`],
  log: ['Crash log', '崩溃日志'],
  onScreen: ['On the screen', '屏幕上的文字'],
  files: ['Files', '文件'],
  touch: ['Touch', '触点'],
  app: ['App in front', '前台应用'],
  activity: ['Activity in front', '前台 Activity'],
});

export const PICTURE_HEIGHT = 'calc(var(--pane) - 56px)';

interface Props {
  steps: TraceStep[];
  step: TraceStep;
  onChoose: (step: TraceStep) => void;
}

/** The screen on both sides of a step, beside all that its record says. */
export function StepPane({ steps, step, onChoose }: Props): ReactNode {
  const [words, stepWords] = [useWords(), useStepWords()];
  const sides = useSides(steps, step);
  const upright = step.screen !== undefined && step.screen.height > step.screen.width;
  const details = <StepDetails steps={steps} step={step} onChoose={onChoose} />;
  if (sides.length === 0) return details;
  const moment = (of: TraceStep): string =>
    words[isLate(of) ? 'late' : of.shows === 'before' ? 'atInput' : 'atEnd'](of.place);
  const split = upright ? 'minmax(0, 3fr) minmax(0, 2fr)' : 'minmax(0, 1fr)';
  return (
    <div className={classes.split} style={{ '--split': split, height: 'auto' } as CSSProperties}>
      <SimpleGrid
        cols={upright ? sides.length : { base: 1, sm: 2 }}
        spacing="xs"
        style={{ alignContent: 'start' }}
      >
        {sides.map(({ side, of, marks }) => (
          <Stack key={side} component="figure" m={0} gap={4}>
            <Text component="figcaption" size="xs" ta="center" truncate title={moment(of)}>
              <Anchor
                href={of.screenshot_url ?? undefined}
                target="_blank"
                title={words.whole}
                inherit
                fw={700}
                c="inherit"
              >
                {words[side]}
              </Anchor>{' '}
              <Text span inherit c="dimmed">
                {moment(of)}
              </Text>
            </Text>
            <StepImage
              url={of.screenshot_url}
              alt={stepWords.screenshot(of.place)}
              height={PICTURE_HEIGHT}
              {...marks}
            />
          </Stack>
        ))}
      </SimpleGrid>
      {details}
    </div>
  );
}

export function Fact({ name, children }: { name: string; children: ReactNode }): ReactNode {
  if (children === undefined || children === false || children === '') return null;
  return (
    <div role="group" aria-label={name}>
      <Text size="xs" fw={600} c="dimmed">
        {name}
      </Text>
      <Text component="div" size="sm" className={classes.text}>
        {children}
      </Text>
    </div>
  );
}

export function Verbatim({ children }: { children: string }): ReactNode {
  return (
    <Code block mt={2} className={classes.text}>
      {children}
    </Code>
  );
}

export function StepDetails({ steps, step, onChoose }: Props): ReactNode {
  const [words, stepWords, language] = [useWords(), useStepWords(), useLanguage()];
  const { receipt, judgement, heal, plugin, source, output, call, log, completed_taps: taps } = step;
  const notes = [...step.notes, ...(taps === undefined ? [] : [words.taps(taps)])];
  return (
    <Stack gap="sm" miw={0} pb="sm" h="fit-content">
      <Stack gap={6}>
        <Text fw={600} className={classes.text}>
          {step.summary}
        </Text>
        <Group gap={6}>
          <Badge size="sm" color={RECEIPTS[receipt][1]}>
            {stepWords[receipt]}
          </Badge>
          <OriginBadges step={step} />
          {hasRun(step) && (
            <Text size="xs" c="dimmed">
              {new Date(step.started_at).toLocaleTimeString(language, { hour12: false })} ·{' '}
              <Duration ms={step.duration_ms} />
            </Text>
          )}
        </Group>
      </Stack>
      <Fact name={words.error}>
        {[step.error !== judgement?.reason && step.error, receipt === 'unknown' && words.unknown]
          .filter(Boolean)
          .join('\n')}
      </Fact>
      <Fact name={words.log}>{log && <Verbatim>{log}</Verbatim>}</Fact>
      <Fact name={words.why}>{step.why}</Fact>
      {judgement && (
        <Fact name={words.judgement}>
          {judgement.reason}
          {judgement.citations.map(({ step: place, quote }, at) => {
            const cited = steps.findLast((each) => each.place === place && each.index <= step.index);
            return (
              <div key={at}>
                {cited ? (
                  <Anchor component="button" inherit onClick={() => onChoose(cited)}>
                    {stepWords.step(place)}
                  </Anchor>
                ) : (
                  stepWords.step(place)
                )}{' '}
                <Code>{quote}</Code>
              </div>
            );
          })}
        </Fact>
      )}
      {heal && (
        <Fact name={words.heal}>
          {heal.reason}
          <Verbatim>
            {[
              `- ${describeStep(heal.change.old)}`,
              ...heal.change.new.map((each) => `+ ${describeStep(each)}`),
            ].join('\n')}
          </Verbatim>
        </Fact>
      )}
      <Fact name={words.call}>{call && <Verbatim>{call}</Verbatim>}</Fact>
      <Fact name={plugin && source ? words.from(stepWords.source(source, plugin)) : words.output}>
        {output && <Verbatim>{output}</Verbatim>}
      </Fact>
      <Fact name={words.onScreen}>
        {step.on_screen && (
          <Group gap={4} mt={2}>
            {step.on_screen.map((text, at) => (
              <Code key={at}>{text}</Code>
            ))}
          </Group>
        )}
      </Fact>
      <Fact name={words.notes}>{notes.join('\n')}</Fact>
      <Fact name={words.files}>
        {Boolean(step.files?.length) &&
          step.files?.map((file) => (
            <Anchor key={file.name} href={fileUrl(file)} display="block" inherit>
              {file.name}
            </Anchor>
          ))}
      </Fact>
      <Fact name={words.within}>{step.within?.join(' › ')}</Fact>
      <Fact name={words.touch}>{step.touch?.join(', ')}</Fact>
      <Fact name={words.app}>{step.screen?.app}</Fact>
      <Fact name={words.activity}>{step.activity}</Fact>
    </Stack>
  );
}
