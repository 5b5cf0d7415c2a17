'use client';

import { createTheme, MantineProvider } from '@mantine/core';
import { QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { FarmError } from '#client';

const theme = createTheme({ primaryColor: 'teal', primaryShade: 9, defaultRadius: 'md' });

function retry(failures: number, error: Error): boolean {
  return failures < 2 && error instanceof FarmError && error.transient;
}

export function Providers({ children }: { children: ReactNode }): ReactNode {
  // A farm on this machine answers with no network at all.
  const [queries] = useState(
    () =>
      new QueryClient({
        defaultOptions: { queries: { retry, networkMode: 'always' }, mutations: { networkMode: 'always' } },
      }),
  );
  return (
    <MantineProvider theme={theme} defaultColorScheme="auto">
      <QueryClientProvider client={queries}>{children}</QueryClientProvider>
    </MantineProvider>
  );
}
