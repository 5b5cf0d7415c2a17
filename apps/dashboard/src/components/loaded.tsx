import { Alert, Center, Loader } from '@mantine/core';
import type { ReactNode } from 'react';

interface Props<Data> {
  query: { data: Data | undefined; error: Error | null };
  children: (data: Data) => ReactNode;
}

/** A query's data, or what stands in for it. Old data stays up while the farm is away. */
export function Loaded<Data>({ query: { data, error }, children }: Props<Data>): ReactNode {
  if (data !== undefined) return children(data);
  if (error) return <Trouble error={error} />;
  return (
    <Center p="xl">
      <Loader aria-label="Loading" />
    </Center>
  );
}

export function Trouble({ error }: { error: Error | null }): ReactNode {
  return error && <Alert color="red">{error.message}</Alert>;
}
