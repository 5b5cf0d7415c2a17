import { Anchor, Select, Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { SavedCase } from '#contracts';
import { Link } from '../kit/link.tsx';
import { Trouble } from '../kit/loaded.tsx';
import { defineWords } from '../kit/words.ts';
import { useCaseIndex, useCaseSearch } from './queries.ts';

const useWords = defineWords({
  case: ['Case', '用例'],
  find: ['Search by number, name or step', '按编号、名称或步骤搜索'],
  nothing: ['No case matches', '没有匹配的用例'],
  none: ['No case is saved yet.', '还没有保存的用例。'],
  write: ['Write or import one', '编写或导入用例'],
});

const labelOf = ({ number, name }: SavedCase): string => `${number} · ${name}`;

interface Props {
  chosen: SavedCase | undefined;
  onChoose: (chosen: SavedCase) => void;
}

/** One of the library's cases, however many it has. */
export function CasePicker({ chosen, onChoose }: Props): ReactNode {
  const words = useWords();
  const [typed, setTyped] = useState('');
  const text = chosen && typed === labelOf(chosen) ? '' : typed.trim();
  const found = useCaseSearch(text);
  const cases = new Map(
    [...(chosen && !text ? [chosen] : []), ...(found.data?.cases ?? [])].map((each) => [each.id, each]),
  );
  const empty = useCaseIndex().data?.total === 0;
  const choose = (id: string | null): void => {
    const picked = cases.get(id ?? '');
    if (picked) onChoose(picked);
  };
  return (
    <>
      <Select
        label={words.case}
        placeholder={words.find}
        nothingFoundMessage={words.nothing}
        searchable
        allowDeselect={false}
        filter={({ options }) => options}
        onSearchChange={setTyped}
        data={[...cases.values()].map((each) => ({ value: each.id, label: labelOf(each) }))}
        value={chosen?.id ?? null}
        onChange={choose}
      />
      <Trouble error={found.error} />
      {empty && (
        <Text size="sm" c="dimmed">
          {words.none}{' '}
          <Anchor component={Link} href="/cases/" inherit underline="always">
            {words.write}
          </Anchor>
        </Text>
      )}
    </>
  );
}
