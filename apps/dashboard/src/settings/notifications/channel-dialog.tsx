import { Checkbox, NativeSelect, SimpleGrid, TagsInput, TextInput } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { Channel, ChannelChange, ChannelKind, SavedChannel } from '#contracts';
import { farm } from '../../farm/farm.ts';
import { WordField } from '../../kit/fields.tsx';
import { FormDialog, problemAt } from '../../kit/form.tsx';
import { useAction } from '../../kit/use-action.tsx';
import { useCommonWords, LANGUAGE_OPTIONS } from '../../kit/words.ts';
import { useEdits } from '../use-edits.ts';
import { useWords } from './words.ts';

const KINDS: ChannelKind[] = ['webhook', 'slack', 'dingtalk', 'feishu', 'wecom'];
const SIGNED: ChannelKind[] = ['webhook', 'dingtalk', 'feishu'];

interface Props {
  /** With none, it makes one. */
  channel: Channel | undefined;
  onSaved: (channel: SavedChannel) => void;
  onClose: () => void;
}

export function ChannelDialog({ channel, onSaved, onClose }: Props): ReactNode {
  const [words, common] = [useWords(), useCommonWords()];
  const [name, setName] = useState(channel?.name ?? '');
  const [kind, setKind] = useState(channel?.kind ?? 'webhook');
  const { value, set, changes } = useEdits<ChannelChange, ChannelChange>(channel ?? {});
  const schedules =
    useQuery({ queryKey: ['schedules', 'names'], queryFn: () => farm.schedules.list() }).data?.schedules ??
    [];
  const signed = SIGNED.includes(kind);
  const save = useAction(
    () =>
      channel
        ? farm.notifications.change(name, changes ?? {})
        : farm.notifications.create({
            ...value,
            name: name.trim(),
            kind,
            url: value.url ?? '',
            secret: signed ? value.secret : undefined,
          }),
    { inPlace: true, onDone: onSaved },
  );
  return (
    <FormDialog
      title={channel ? `${common.edit}: ${name}` : words.add}
      submit={common.save}
      action={save}
      fields={['name', 'url', 'secret']}
      onClose={onClose}
    >
      {!channel && (
        <SimpleGrid cols={2}>
          <TextInput
            label={common.name}
            required
            data-autofocus
            error={problemAt(save.error, 'name')}
            value={name}
            onChange={({ target }) => setName(target.value)}
          />
          <NativeSelect
            label={words.kind}
            data={KINDS.map((each) => ({ value: each, label: words[each] }))}
            value={kind}
            onChange={({ target }) => setKind(target.value as ChannelKind)}
          />
        </SimpleGrid>
      )}
      <WordField
        label={words.url}
        required={!channel}
        description={`${words.urlHint} ${kind === 'dingtalk' || kind === 'feishu' ? words.keyword : ''}`}
        placeholder={channel ? words.kept : 'https://'}
        error={problemAt(save.error, 'url')}
        value={value.url}
        onChange={(text) => set({ url: text })}
      />
      {signed && (
        <WordField
          type="password"
          autoComplete="new-password"
          label={words.secret}
          description={kind === 'webhook' ? !channel && words.madeHint : words.robotHint}
          placeholder={channel?.signed && value.secret !== null ? words.kept : undefined}
          disabled={value.secret === null}
          error={problemAt(save.error, 'secret')}
          value={value.secret ?? undefined}
          onChange={(text) => set({ secret: text })}
        />
      )}
      {channel?.signed && (
        <Checkbox
          label={kind === 'webhook' ? words.renew : words.drop}
          checked={value.secret === null}
          onChange={({ target }) => set({ secret: target.checked ? null : undefined })}
        />
      )}
      <SimpleGrid cols={{ base: 1, xs: 2 }}>
        {(['branches', 'schedules'] as const).map((key) => (
          <TagsInput
            key={key}
            label={words[key]}
            placeholder={value[key]?.length ? undefined : words.all}
            splitChars={[]}
            data={key === 'schedules' ? schedules.map((each) => each.name) : undefined}
            value={value[key] ?? []}
            onChange={(names) => set({ [key]: names })}
          />
        ))}
        <NativeSelect
          label={words.on}
          data={(['always', 'failure'] as const).map((each) => ({ value: each, label: words[each] }))}
          value={value.on ?? 'always'}
          onChange={({ target }) => set({ on: target.value as Channel['on'] })}
        />
        {kind !== 'webhook' && (
          <NativeSelect
            label={words.language}
            data={LANGUAGE_OPTIONS}
            value={value.language ?? 'en'}
            onChange={({ target }) => set({ language: target.value as Channel['language'] })}
          />
        )}
      </SimpleGrid>
    </FormDialog>
  );
}
