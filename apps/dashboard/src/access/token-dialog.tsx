import { Checkbox, TextInput } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { type ReactNode, useState } from 'react';
import { DEFAULT_TOKEN_DAYS, Role, TokenScope } from '#contracts';
import { farm } from '../farm/farm.ts';
import { NumberField } from '../kit/fields.tsx';
import { FormDialog } from '../kit/form.tsx';
import { ShownOnce } from '../kit/shown-once.tsx';
import { useAction } from '../kit/use-action.tsx';
import { defineWords, useCommonWords } from '../kit/words.ts';
import { RoleField } from './fields.tsx';

const useWords = defineWords({
  create: ['Make the token', '创建令牌'],
  token: ['Token', '令牌'],
  once: [
    'It is shown this once. Give it to its user as TAPFARM_TOKEN.',
    '令牌只显示这一次。请将其设为使用方的 TAPFARM_TOKEN。',
  ],
  reads: ['It only reads', '只读'],
  readsMeans: [
    'A viewer’s token with this scope, in place of a tester’s',
    '在此范围内只有查看者的权限，而不是测试员的',
  ],
  days: ['Days until it expires', '有效天数'],
  never: ['It never expires', '永不过期'],
});

export function TokenDialog({ title, onClose }: { title: string; onClose: () => void }): ReactNode {
  const [words, common] = [useWords(), useCommonWords()];
  const [name, setName] = useInputState('');
  const [kind, setKind] = useState<Role | TokenScope>('ci');
  const [reads, setReads] = useInputState(false);
  const [days, setDays] = useState<number | undefined>(DEFAULT_TOKEN_DAYS);
  const [endless, setEndless] = useInputState(false);
  const scope = TokenScope.safeParse(kind).data;
  const create = useAction(
    () =>
      farm.createToken({
        name,
        role: scope ? (reads ? 'viewer' : 'tester') : Role.parse(kind),
        scope,
        expires_in_days: endless ? null : days,
      }),
    { inPlace: true },
  );
  if (create.data)
    return <ShownOnce title={words.token} text={create.data.token} onClose={onClose} about={words.once} />;
  return (
    <FormDialog title={title} size="md" submit={words.create} action={create} onClose={onClose}>
      <TextInput
        label={common.name}
        maxLength={100}
        required
        data-autofocus
        value={name}
        onChange={setName}
      />
      <RoleField choices={[...TokenScope.options, ...Role.options]} value={kind} onChange={setKind} />
      {scope && (
        <Checkbox label={words.reads} description={words.readsMeans} checked={reads} onChange={setReads} />
      )}
      <NumberField
        label={words.days}
        min={1}
        allowDecimal={false}
        disabled={endless}
        required
        value={days}
        onChange={setDays}
      />
      <Checkbox label={words.never} checked={endless} onChange={setEndless} />
    </FormDialog>
  );
}
