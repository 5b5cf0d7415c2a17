import { Group, NativeSelect, Text } from '@mantine/core';
import { useVirtualizer } from '@tanstack/react-virtual';
import { ScrollText } from 'lucide-react';
import { type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import { SearchField } from './fields.tsx';
import { Empty } from './loaded.tsx';
import { defineWords } from './words.ts';

const useWords = defineWords({
  find: ['Filter the lines', '筛选日志'],
  level: ['Level', '级别'],
  V: ['All levels', '全部级别'],
  I: ['Info and above', '信息及以上'],
  W: ['Warnings and errors', '警告和错误'],
  E: ['Errors', '错误'],
  lines: ['Log lines', '日志内容'],
  quiet: ['No lines here', '没有日志行'],
});

const LEVELS = 'VDIWEF';
const COLOURS: Record<string, string> = { V: 'dimmed', D: 'dimmed', W: 'orange', E: 'red', F: 'red' };

/** By the `threadtime` format. A line of another form is Tapfarm's own, and is never hidden. */
function levelOf(line: string): string | undefined {
  return /^\S+ \S+(?: +\w+){2,3} ([VDIWEF]) /.exec(line)?.[1];
}

interface Props {
  lines: string[];
  /** It keeps the last line in view. */
  follows?: boolean;
  /** More controls, beside the filters. */
  children?: ReactNode;
  /** Shown in place of the lines, as while they load. */
  instead?: ReactNode;
}

/** Logcat of any length, with its filters. It fills a parent that is a column. */
export function LogView({ lines: all, follows = false, children, instead }: Props): ReactNode {
  const words = useWords();
  const [least, setLeast] = useState('V');
  const [text, setText] = useState('');
  const lines = useMemo(
    () =>
      all.filter(
        (line) =>
          LEVELS.indexOf(levelOf(line) ?? 'F') >= LEVELS.indexOf(least) &&
          line.toLowerCase().includes(text.toLowerCase()),
      ),
    [all, least, text],
  );
  return (
    <>
      <Group gap="xs">
        <NativeSelect
          size="xs"
          aria-label={words.level}
          value={least}
          onChange={({ target }) => setLeast(target.value)}
          data={(['V', 'I', 'W', 'E'] as const).map((value) => ({ value, label: words[value] }))}
        />
        <SearchField size="xs" flex="1 1 140px" hint={words.find} value={text} onChange={setText} />
        {children}
      </Group>
      {instead ??
        (lines.length > 0 ? (
          <Lines lines={lines} follows={follows} />
        ) : (
          <Empty icon={ScrollText} title={words.quiet} />
        ))}
    </>
  );
}

function Lines({ lines, follows }: { lines: string[]; follows: boolean }): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count: lines.length,
    estimateSize: () => 20,
    overscan: 20,
    getScrollElement: () => scroller.current,
  });
  useEffect(() => {
    if (follows) list.scrollToIndex(lines.length - 1, { align: 'end' });
  }, [list, lines, follows]);
  return (
    <div
      ref={scroller}
      role="group"
      aria-label={useWords().lines}
      tabIndex={0}
      data-own-keys
      style={{ flex: 1, minHeight: 0, overflowY: 'auto' }}
    >
      <div style={{ position: 'relative', height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ index, start }) => (
          <Text
            key={index}
            ref={list.measureElement}
            data-index={index}
            pos="absolute"
            w="100%"
            top={start}
            size="xs"
            lh="20px"
            ff="monospace"
            style={{ overflowWrap: 'anywhere', whiteSpace: 'pre-wrap' }}
            c={COLOURS[levelOf(lines[index] ?? '') ?? '']}
          >
            {lines[index]}
          </Text>
        ))}
      </div>
    </div>
  );
}
