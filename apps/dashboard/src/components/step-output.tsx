import { Anchor, Code, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { fileUrl, type TraceStep } from '#contracts';

/** What a step read, the files that it kept, and the log of a crash. */
export function StepOutput({ step: { output, files = [], log } }: { step: TraceStep }): ReactNode {
  const text = log ?? output;
  return (
    <Stack gap="xs" mt="sm">
      {text !== undefined && (
        <Code block aria-label={log ? 'Crash log' : 'What it read'} mah={320}>
          {text}
        </Code>
      )}
      {files.map((file) => (
        <Text key={file.name} size="sm">
          <Anchor href={fileUrl(file)} inherit>
            {file.name}
          </Anchor>{' '}
          · {file.size.toLocaleString()} bytes
        </Text>
      ))}
    </Stack>
  );
}
