import { Anchor, Code, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { fileUrl, type TraceStep } from '#contracts';

/** What the chosen step read or the log of its crash, and every file that the attempt kept. */
export function StepOutput({ step, steps }: { step: TraceStep | undefined; steps: TraceStep[] }): ReactNode {
  const text = step?.log ?? step?.output;
  const files = steps.flatMap(({ files: kept = [], place }) => kept.map((file) => ({ file, place })));
  return (
    <Stack gap="xs" mt="sm">
      {text !== undefined && (
        <Code block aria-label={step?.log ? 'Crash log' : 'What it read'} mah={320}>
          {text}
        </Code>
      )}
      {step?.judgement?.citations.map(({ step: place, quote }, at) => (
        <Text key={at} size="sm">
          The checker cites step {place}: <Code>{quote}</Code>
        </Text>
      ))}
      {files.map(({ file, place }, at) => (
        <Text key={at} size="sm">
          <Anchor href={fileUrl(file)} inherit>
            {file.name}
          </Anchor>{' '}
          · {file.size.toLocaleString()} bytes · step {place}
        </Text>
      ))}
    </Stack>
  );
}
