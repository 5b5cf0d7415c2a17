import { Anchor, Box, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { TraceStep } from '#contracts';

const MARK = 'var(--mantine-color-pink-6)';

export function StepEvidence({ step }: { step: TraceStep }): ReactNode {
  const moment = `${step.shows === 'before' ? 'Just before the input of' : 'At the end of'} step ${step.place}`;
  return (
    <Stack component="figure" m={0} gap="xs" align="center" pos="sticky" top={72}>
      {step.screenshot_url ? (
        <Box
          pos="relative"
          bd="1px solid var(--mantine-color-default-border)"
          bdrs="md"
          style={{ overflow: 'hidden' }}
        >
          <Box
            component="img"
            src={step.screenshot_url}
            alt={`Screenshot of step ${step.place}`}
            display="block"
            maw="100%"
            mah="calc(100vh - 340px)"
          />
          <Marks step={step} />
        </Box>
      ) : (
        <Text c="dimmed" p="xl">
          This step has no screenshot.
        </Text>
      )}
      {step.tree_url && (
        <Text component="figcaption" size="xs" c="dimmed">
          {moment} ·{' '}
          <Anchor href={step.tree_url} target="_blank" inherit>
            UI tree
          </Anchor>
        </Text>
      )}
    </Stack>
  );
}

/** The target and the touch, in the device's own pixels. After a touch, the screen has moved on from both. */
function Marks({ step: { screen, target, touch, shows, receipt } }: { step: TraceStep }): ReactNode {
  if (!screen || receipt !== 'done' || (touch && shows !== 'before')) return null;
  const unit = Math.min(screen.width, screen.height) / 180;
  return (
    <svg
      aria-hidden
      viewBox={`0 0 ${screen.width} ${screen.height}`}
      style={{ position: 'absolute', inset: 0, width: '100%', height: '100%' }}
    >
      {target && (
        <rect
          x={target[0]}
          y={target[1]}
          width={target[2] - target[0]}
          height={target[3] - target[1]}
          rx={unit * 2}
          fill="none"
          stroke={MARK}
          strokeWidth={unit}
        />
      )}
      {touch && (
        <circle
          cx={touch[0]}
          cy={touch[1]}
          r={unit * 5}
          fill={MARK}
          fillOpacity={0.55}
          stroke="white"
          strokeWidth={unit}
        />
      )}
    </svg>
  );
}
