import { Accordion, Badge, Fieldset, Group, Stack, Text } from '@mantine/core';
import { type ReactNode, useId } from 'react';

interface FoldProps {
  title: string;
  /** Shows, while it is shut, that something is set inside. */
  badge?: ReactNode;
  about?: string;
  /** It can still be opened and read. */
  disabled?: boolean;
  children: ReactNode;
}

/** Holds one `Fold` after another. */
export function Folds({ children }: { children: ReactNode }): ReactNode {
  return (
    <Accordion multiple variant="contained" styles={{ label: { paddingBlock: 8 } }}>
      {children}
    </Accordion>
  );
}

/** Fields that few people need, shut until they are asked for. */
export function Fold({ title, badge, about, disabled, children }: FoldProps): ReactNode {
  return (
    <Accordion.Item value={useId()}>
      <Accordion.Control>
        <Group gap="xs" component="span" fz="sm" fw={500}>
          {title}
          {badge && (
            <Badge component="span" color="gray" size="sm">
              {badge}
            </Badge>
          )}
        </Group>
      </Accordion.Control>
      <Accordion.Panel>
        <Fieldset variant="unstyled" miw={0} disabled={disabled}>
          <Stack gap="sm">
            {about && (
              <Text size="sm" c="dimmed">
                {about}
              </Text>
            )}
            {children}
          </Stack>
        </Fieldset>
      </Accordion.Panel>
    </Accordion.Item>
  );
}

/** A fold by itself. */
export function Folded(props: FoldProps): ReactNode {
  return (
    <Folds>
      <Fold {...props} />
    </Folds>
  );
}
