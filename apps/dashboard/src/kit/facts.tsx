import { Box } from '@mantine/core';
import type { ReactNode } from 'react';

export type Fact = [name: string, value: ReactNode];

const BESIDE = { gridTemplateColumns: 'fit-content(40%) minmax(0, 1fr)', gap: '6px 20px' };

/** Names beside their values, or where room is short, `stacked` over them. One with no value is left out. */
export function Facts({ facts, stacked }: { facts: Fact[]; stacked?: boolean }): ReactNode {
  return (
    <Box
      component="dl"
      m={0}
      fz="sm"
      display="grid"
      style={stacked ? { gap: 10, overflowWrap: 'anywhere' } : BESIDE}
    >
      {facts
        .filter(([, value]) => Boolean(value))
        .map(([name, value], at) => (
          <Box key={at} display={stacked ? 'block' : 'contents'}>
            <Box component="dt" c="dimmed" fz={stacked ? 'xs' : undefined}>
              {name}
            </Box>
            <Box component="dd" m={0} style={{ overflowWrap: 'anywhere', whiteSpace: 'pre-line' }}>
              {value}
            </Box>
          </Box>
        ))}
    </Box>
  );
}
