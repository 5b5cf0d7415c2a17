import { Button, Group, PasswordInput, Radio, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { MIN_PASSWORD, type Role, type TokenScope } from '#contracts';
import { Trouble } from '../kit/loaded.tsx';
import { useAccessWords, useRefusal } from './words.ts';

interface FormProps {
  action: { mutate: (fields: Record<string, string>) => void; error: Error | null; isPending: boolean };
  submit: string;
  /** How its button looks: as wide as the form, or not the view's main one. */
  look: 'wide' | 'quiet';
  children: ReactNode;
}

/** It reads its fields as it is sent, so that what a password manager fills in counts. */
export function CredentialForm({ action, submit, look, children }: FormProps): ReactNode {
  const explain = useRefusal();
  return (
    <form
      // Before the script has loaded, a GET would put the password in the URL.
      method="post"
      onSubmit={(event) => {
        event.preventDefault();
        if (!action.isPending)
          action.mutate(Object.fromEntries(new FormData(event.currentTarget)) as Record<string, string>);
      }}
    >
      <Stack>
        {children}
        <Trouble error={explain(action.error)} />
        <Group grow={look === 'wide'}>
          <Button type="submit" variant={look === 'quiet' ? 'default' : 'filled'} loading={action.isPending}>
            {submit}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}

interface PasswordProps {
  name?: string;
  label?: string;
  /** It is being chosen, and not recalled. */
  fresh?: boolean;
}

export function PasswordField({ name = 'password', label, fresh }: PasswordProps): ReactNode {
  const words = useAccessWords();
  return (
    <PasswordInput
      name={name}
      label={label ?? (fresh ? words.newPassword : words.password)}
      description={fresh && words.passwordRule}
      minLength={fresh ? MIN_PASSWORD : undefined}
      autoComplete={fresh ? 'new-password' : 'current-password'}
      visibilityToggleButtonProps={{ 'aria-label': words.showPassword, tabIndex: 0 }}
      required
      withAsterisk={false}
    />
  );
}

interface RoleProps<Choice> {
  choices: readonly Choice[];
  value: Choice;
  onChange: (chosen: Choice) => void;
}

export function RoleField<Choice extends Role | TokenScope>({
  choices,
  ...field
}: RoleProps<Choice>): ReactNode {
  const words = useAccessWords();
  return (
    <Radio.Group label={words.role} {...field}>
      <Stack gap="xs" mt={6}>
        {choices.map((role: Role | TokenScope) => (
          <Radio key={role} value={role} label={words[role]} description={words[`${role}May`]} />
        ))}
      </Stack>
    </Radio.Group>
  );
}
