import { Group, Stack, Text, ThemeIcon } from '@mantine/core';
import { Check, TriangleAlert, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { CheckState } from '#contracts';
import { defineWords } from './words.ts';

const useWords = defineWords({
  ok: ['Fine', '正常'],
  warning: ['Warning', '警告'],
  fault: ['Fault', '故障'],
});
const MARKS = { ok: [Check, 'green'], warning: [TriangleAlert, 'yellow'], fault: [X, 'red'] } as const;

interface Finding {
  state: CheckState;
  about: string;
  found: string;
  remedy?: string | null;
}

export function Findings({ findings }: { findings: Finding[] }): ReactNode {
  const words = useWords();
  return (
    <Stack component="ul" gap="sm" m={0} p={0}>
      {findings.map(({ state, about, found, remedy }, at) => {
        const [Icon, colour] = MARKS[state];
        return (
          <Group key={at} component="li" gap="sm" wrap="nowrap" align="flex-start">
            <ThemeIcon
              role="img"
              aria-label={words[state]}
              color={colour}
              variant="light"
              size="sm"
              radius="xl"
            >
              <Icon size={14} />
            </ThemeIcon>
            <div style={{ overflowWrap: 'anywhere' }}>
              <Text size="sm" fw={600}>
                {about}
              </Text>
              <Text size="sm" c={state === 'ok' ? 'dimmed' : undefined}>
                {found}
              </Text>
              {remedy && (
                <Text size="sm" c="dimmed">
                  {remedy}
                </Text>
              )}
            </div>
          </Group>
        );
      })}
    </Stack>
  );
}
