'use client';

import { Code, Menu, TextInput } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { KeyRound } from 'lucide-react';
import { useQueryState } from 'nuqs';
import { type ReactNode, useState } from 'react';
import { type SecretList, VariableName } from '#contracts';
import { farm } from '../farm/farm.ts';
import { useMay } from '../farm/me.ts';
import { FormDialog, problemAt } from '../kit/form.tsx';
import { LoadedTable } from '../kit/loaded-table.tsx';
import { Empty } from '../kit/loaded.tsx';
import { ConfirmItem } from '../kit/menu-items.tsx';
import { RowMenu } from '../kit/more-menu.tsx';
import { AddButton, Page } from '../kit/page.tsx';
import { When } from '../kit/time.tsx';
import { useAction } from '../kit/use-action.tsx';
import { defineWords, useCommonWords } from '../kit/words.ts';

const useWords = defineWords({
  title: ['Secrets', '密钥'],
  about: [
    'Passwords and tokens that cases can type. They are stored encrypted, never shown again, and masked in a trace’s text.',
    '供用例输入的密码和令牌。加密保存，之后不再显示，在执行记录的文本中会被隐藏。',
  ],
  add: ['Add a secret', '添加密钥'],
  none: ['No secrets yet', '还没有密钥'],
  noneHint: [
    'Keep a test account’s password here, and not in the case.',
    '把测试账号的密码保存在这里，而不是写进用例。',
  ],
  use: ['In a case', '在用例中的写法'],
  changed: ['Changed', '修改时间'],
  value: ['Value', '值'],
  replace: ['Replace the value', '替换值'],
  rule: [
    'Use up to 64 letters, digits and underscores, with no digit first',
    '最多 64 个字母、数字或下划线，不能以数字开头',
  ],
  taken: [
    'There is a secret of this name. To change it, use its menu',
    '已有同名密钥。如需修改，请使用它的菜单',
  ],
  deleteBody: [
    'Cases that use it cannot run until it is set again.',
    '重新设置之前，使用它的用例将无法运行。',
  ],
});

type Secret = SecretList['secrets'][number];

export function SecretsPage(): ReactNode {
  const [words, common, mayChange] = [useWords(), useCommonWords(), useMay('admin')];
  const query = useQuery({ queryKey: ['secrets'], queryFn: () => farm.secrets() });
  const secrets = query.data?.secrets;
  const [editing, edit] = useState<{ name?: string }>();
  // A tester sends an admin here for a secret that a recording needs.
  const [asked, setAsked] = useQueryState('add');

  const menu = ({ name }: Secret): ReactNode => (
    <RowMenu name={name}>
      <Menu.Item onClick={() => edit({ name })}>{words.replace}</Menu.Item>
      <ConfirmItem
        verb={common.delete}
        name={name}
        body={words.deleteBody}
        act={() => farm.deleteSecret(name)}
      />
    </RowMenu>
  );
  return (
    <Page
      title={words.title}
      about={words.about}
      actions={mayChange && <AddButton label={words.add} onClick={() => edit({})} />}
    >
      <LoadedTable
        query={query}
        rowsOf={(list) => list.secrets}
        label={words.title}
        rowKey={({ name }) => name}
        empty={<Empty icon={KeyRound} title={words.none} hint={words.noneHint} />}
        columns={[
          { header: common.name, cell: ({ name }) => name, sortBy: ({ name }) => name },
          { header: words.use, cell: ({ name }) => <Code>{`\${secrets.${name}}`}</Code>, from: 'sm' },
          {
            header: words.changed,
            cell: ({ updated_at: at }) => <When at={at} />,
            sortBy: ({ updated_at: at }) => at,
            tight: true,
          },
        ]}
        actions={mayChange && menu}
      />
      {secrets && editing && (
        <SecretDialog of={editing.name} others={secrets} onClose={() => edit(undefined)} />
      )}
      {secrets && mayChange && asked !== null && (
        <SecretDialog suggested={asked} others={secrets} onClose={() => void setAsked(null)} />
      )}
    </Page>
  );
}

function SecretDialog({
  of,
  suggested = '',
  others,
  onClose,
}: {
  of?: string;
  suggested?: string;
  others: Secret[];
  onClose: () => void;
}): ReactNode {
  const [words, common] = [useWords(), useCommonWords()];
  const [name, setName] = useState(of ?? suggested);
  const [value, setValue] = useState('');
  const save = useAction(() => farm.setSecret(name, value), {
    inPlace: true,
    done: common.saved,
    onDone: onClose,
  });
  const taken = of === undefined && others.some((other) => other.name === name);
  const problem = taken ? words.taken : name !== '' && !VariableName.safeParse(name).success && words.rule;
  return (
    <FormDialog
      title={of ? words.replace : words.add}
      submit={common.save}
      action={save}
      fields={['value']}
      ready={!problem}
      onClose={onClose}
    >
      <TextInput
        label={common.name}
        required
        placeholder="SHOP_PASSWORD"
        disabled={of !== undefined}
        data-autofocus={of ? undefined : true}
        error={problem}
        value={name}
        onChange={({ target }) => setName(target.value.trim())}
      />
      <TextInput
        label={words.value}
        type="password"
        autoComplete="new-password"
        required
        data-autofocus={of ? true : undefined}
        error={problemAt(save.error, 'value')}
        value={value}
        onChange={({ target }) => setValue(target.value)}
      />
    </FormDialog>
  );
}
