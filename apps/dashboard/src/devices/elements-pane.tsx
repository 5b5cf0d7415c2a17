import { Code, Menu, NavLink, Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { describeValue, type NamedElement } from '#contracts';
import { SearchField } from '../kit/fields.tsx';
import { Loaded } from '../kit/loaded.tsx';
import { defineWords } from '../kit/words.ts';
import { ElementActions, labelOf } from './element-actions.tsx';
import type { Hand } from './use-hand.ts';

const useWords = defineWords({
  find: ['Find an element', '查找元素'],
  none: ['Nothing here can be named', '没有可定位的元素'],
});

/** All that the pointer can do on the screen, by keyboard, and also while the picture is hidden. */
export function ElementsPane({
  hand,
  onPoint,
}: {
  hand: Hand;
  onPoint: (element: NamedElement | undefined) => void;
}): ReactNode {
  const words = useWords();
  const [text, setText] = useState('');
  const found = hand.screen?.elements.filter((each) =>
    `${labelOf(each)} ${describeValue(each.selector)}`.toLowerCase().includes(text.toLowerCase()),
  );
  const row = (element: NamedElement, at: number): ReactNode => (
    <Menu key={`${at} ${describeValue(element.selector)}`} position="bottom-end">
      <Menu.Target>
        <NavLink
          component="button"
          py={6}
          bdrs="sm"
          noWrap
          label={labelOf(element)}
          rightSection={
            <Code
              maw={300}
              style={{ overflow: 'hidden', textOverflow: 'ellipsis', whiteSpace: 'nowrap' }}
              visibleFrom="sm"
            >
              {describeValue(element.selector)}
            </Code>
          }
          onFocus={() => onPoint(element)}
          onMouseEnter={() => onPoint(element)}
        />
      </Menu.Target>
      <Menu.Dropdown>
        <ElementActions element={element} hand={hand} />
      </Menu.Dropdown>
    </Menu>
  );
  return (
    <>
      <SearchField size="xs" hint={words.find} value={text} onChange={setText} />
      <div
        style={{ overflowY: 'auto' }}
        onMouseLeave={() => onPoint(undefined)}
        onBlur={() => onPoint(undefined)}
      >
        <Loaded query={{ data: found, error: hand.unread }}>
          {(elements) =>
            elements.length > 0 ? (
              elements.map(row)
            ) : (
              <Text size="sm" c="dimmed" ta="center" p="md">
                {words.none}
              </Text>
            )
          }
        </Loaded>
      </div>
    </>
  );
}
