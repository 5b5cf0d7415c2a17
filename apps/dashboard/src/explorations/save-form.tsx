import { Anchor, Checkbox, Select, SimpleGrid, Text } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { carryOver, type Case, describeStep, type Revision, type Stretch } from '#contracts';
import { useDestination } from '../cases/destination.tsx';
import { farm } from '../farm/farm.ts';
import { DialogForm } from '../kit/dialog-form.tsx';
import { Link } from '../kit/link.tsx';
import { links } from '../kit/links.ts';
import { defineWords, useCommonWords } from '../kit/words.ts';

const useWords = defineWords({
  effect: [
    'These steps take the place of the case’s. Its name, tags, settings and teardown stay.',
    '这些步骤会取代用例原有的步骤，名称、标签、设置和收尾步骤保持不变。',
  ],
  from: ['From', '起点'],
  to: ['Up to', '终点'],
  start: ['The start', '开头'],
  end: ['The end', '结尾'],
  exact: ['Save goals as their exact steps, with no words', '把目标保存为精确步骤，不保留自然语言'],
  saved: ['Saved as a case', '已保存为用例'],
  revised: [(n: number) => `Saved as version ${n}`, (n: number) => `已保存为版本 ${n}`],
  same: ['The case has these steps already', '用例中已是这些步骤'],
});

interface Props {
  explorationId: string;
  content: Case;
  /** The entry from which the content is just what the exploration has, unless it was edited. */
  from: number | undefined;
}

export function SaveForm({ explorationId: id, content, from }: Props): ReactNode {
  const [words, common] = [useWords(), useCommonWords()];
  const { filing, head, fields } = useDestination({ name: content.name, effect: words.effect });
  const [stretch, setStretch] = useState<Stretch>({});
  const save = async (): Promise<Revision & { warnings: string[] }> => {
    if (from !== undefined)
      return farm.explorations.save(id, { ...filing, ...stretch, from: stretch.from ?? from });
    const { name = content.name, ...place } = filing ?? {};
    const made = { ...content, name };
    // An id that was typed into the steps must not turn a new case into a version of another.
    const request = { ...place, origin: 'recorded', only_new: filing?.number === undefined } as const;
    const whole = head ? carryOver(head.case, made) : { content: made, warnings: [] };
    return { ...(await farm.saveCase({ ...request, case: whole.content })), warnings: whole.warnings };
  };
  const act = async (): Promise<void> => {
    const saved = await save();
    // The steps show the warnings of all that is recorded. A part of it, or a case that was there, has its own.
    const warnings = head || stretch.from || stretch.to ? saved.warnings : [];
    notifications.show({
      title: saved.changed ? (head ? words.revised(saved.version.number) : words.saved) : words.same,
      message: (
        <>
          <Anchor component={Link} href={links.revision(saved)} size="sm" underline="always">
            {saved.number} {saved.case.name}
          </Anchor>
          {warnings.map((warning) => (
            <Text key={warning} size="xs" c="dimmed" mt={4}>
              {warning}
            </Text>
          ))}
        </>
      ),
      color: 'teal',
      autoClose: warnings.length === 0 && 12_000,
    });
  };
  return (
    <DialogForm verb={common.save} act={act} ready={filing !== undefined}>
      {fields}
      {from !== undefined && <StretchFields id={id} first={from} value={stretch} onChange={setStretch} />}
      {from !== undefined && content.steps.some((step) => step.do) && (
        <Checkbox
          label={words.exact}
          checked={stretch.exact ?? false}
          onChange={({ target }) => setStretch({ ...stretch, exact: target.checked })}
        />
      )}
    </DialogForm>
  );
}

interface StretchProps {
  id: string;
  first: number;
  value: Stretch;
  onChange: (value: Stretch) => void;
}

function StretchFields({ id, first, value, onChange }: StretchProps): ReactNode {
  const words = useWords();
  const { data: entries = [] } = useQuery({
    queryKey: ['exploration', id, 'entries', first - 1],
    queryFn: () => farm.explorations.allEntries(id, first - 1),
  });
  const offered = entries
    .filter(({ steps }) => steps.length > 0)
    .map(({ number, text, steps }) => ({
      value: String(number),
      label: `${number}. ${text ?? steps.slice(0, 3).map(describeStep).join('; ')}`,
    }));
  return (
    <SimpleGrid cols={{ base: 1, xs: 2 }}>
      {(['from', 'to'] as const).map((end) => (
        <Select
          key={end}
          label={words[end]}
          placeholder={end === 'from' ? words.start : words.end}
          searchable
          clearable
          limit={200}
          data={offered}
          value={value[end]?.toString() ?? null}
          onChange={(chosen) => onChange({ ...value, [end]: chosen === null ? undefined : Number(chosen) })}
        />
      ))}
    </SimpleGrid>
  );
}
