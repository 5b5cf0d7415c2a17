import { Anchor, Button, Group, Paper, Stack, Text, Title } from '@mantine/core';
import { ChevronLeft, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from './link.tsx';

interface PageProps {
  title: string;
  /** Beside the title, such as a verdict. */
  badges?: ReactNode;
  /** A line under the title. */
  about?: ReactNode;
  back?: { href: string; label: string };
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, badges, about, back, actions, children }: PageProps): ReactNode {
  return (
    <Stack gap="md">
      <title>{`${title} · Tapfarm`}</title>
      <Group justify="space-between" align="flex-end" gap="sm">
        <Stack gap={2} miw={0} flex="1 1 280px">
          {back && (
            <Anchor
              component={Link}
              href={back.href}
              size="sm"
              c="dimmed"
              display="flex"
              w="fit-content"
              style={{ alignItems: 'center' }}
            >
              <ChevronLeft size={14} />
              {back.label}
            </Anchor>
          )}
          {/* In the line, so that the badges follow the last word of a title that wraps. */}
          <div>
            <Title
              order={1}
              size="h3"
              display="inline"
              mr="sm"
              style={{ overflowWrap: 'anywhere', verticalAlign: 'middle' }}
            >
              {title}
            </Title>
            <Group gap="sm" display="inline-flex" style={{ verticalAlign: 'middle' }}>
              {badges}
            </Group>
          </div>
          {about && (
            <Text component="div" size="sm" c="dimmed">
              {about}
            </Text>
          )}
        </Stack>
        {actions && <Group gap="xs">{actions}</Group>}
      </Group>
      {children}
    </Stack>
  );
}

interface SectionProps {
  title: string;
  about?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Section({ title, about, actions, children }: SectionProps): ReactNode {
  return (
    <Paper component="section" aria-label={title} p="md" miw={0}>
      <Stack gap="sm">
        <Group justify="space-between" align="flex-start" gap="xs">
          <div style={{ flex: '1 1 200px' }}>
            <Title order={2} size="h5">
              {title}
            </Title>
            {about && (
              <Text component="div" size="sm" c="dimmed">
                {about}
              </Text>
            )}
          </div>
          {actions && <Group gap="xs">{actions}</Group>}
        </Group>
        {children}
      </Stack>
    </Paper>
  );
}

/** A page's main action, where that opens a dialog. */
export function AddButton({ label, onClick }: { label: string; onClick: () => void }): ReactNode {
  return (
    <Button leftSection={<Plus size={16} />} onClick={onClick}>
      {label}
    </Button>
  );
}
