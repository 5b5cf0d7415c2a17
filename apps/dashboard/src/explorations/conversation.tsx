import { Button, Group, Modal, Stack, Textarea } from '@mantine/core';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { MessagesSquare } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { COMPUTER, type Exploration, type RunSettings } from '#contracts';
import { farm } from '../farm/farm.ts';
import { Empty, Loaded, Trouble } from '../kit/loaded.tsx';
import { RunSettingsFields } from '../kit/run-settings.tsx';
import { useAction } from '../kit/use-action.tsx';
import { defineWords } from '../kit/words.ts';
import { EntryItem, GoalProgress } from './entry-item.tsx';
import classes from './explorations.module.css';

const useWords = defineWords({
  entries: ['Conversation', '对话'],
  none: ['Nothing has been said or done', '还没有任何对话或操作'],
  noneHint: [
    'Say what to achieve, and the autopilot does it from the screen as it is. You can guide it or take over at any time.',
    '说出要达成的目标，自动执行会从当前屏幕开始操作。你可以随时指导或接管。',
  ],
  noneOnComputer: [
    'Say what to achieve, and the autopilot does it with its plugins. Each goal starts afresh.',
    '说出要达成的目标，自动执行会通过插件来完成。每个目标都从头开始。',
  ],
  earlier: ['Show earlier', '显示更早的内容'],
  goal: ['Goal', '目标'],
  goalHint: ['Put two kettles in the cart, and check the total', '把两个水壶加入购物车，并核对总价'],
  guidance: ['Guidance', '指导'],
  guidanceHint: ['Tell the autopilot something', '给自动执行一些提示'],
  start: ['Start the goal', '开始执行'],
  settings: ['Options', '选项'],
  settingsSet: ['Options (set)', '选项（已设置）'],
  nextGoals: ['Options for the next goals', '后续目标的选项'],
  guide: ['Send guidance', '发送指导'],
  pause: ['Pause', '暂停'],
  takeOver: ['Take over', '接管'],
  continue: ['Continue', '继续'],
  cancel: ['Cancel the goal', '取消目标'],
});

const PAGE = 50;

/** An exploration's entries in order, and for its holder, the way to say more. */
export function Conversation({
  exploration,
  holds,
}: {
  exploration: Exploration;
  holds: boolean;
}): ReactNode {
  const { id, state, goal, entry_count: count } = exploration;
  const words = useWords();
  const [pages, setPages] = useState(1);
  // It moves a page at a time, so that each new entry does not make a new query.
  const after = Math.max(0, (Math.floor(count / PAGE) - pages) * PAGE);
  const query = useQuery({
    queryKey: ['exploration', id, 'entries', after],
    queryFn: () => farm.explorations.allEntries(id, after),
    placeholderData: keepPreviousData,
  });
  const list = useRef<HTMLOListElement>(null);
  const last = query.data?.at(-1)?.number;
  useEffect(() => {
    list.current?.scrollTo({ top: list.current.scrollHeight });
  }, [last, state]);
  return (
    <>
      {after > 0 && (
        <Button size="xs" variant="subtle" flex="none" onClick={() => setPages(pages + 1)}>
          {words.earlier}
        </Button>
      )}
      <Loaded query={query}>
        {(entries) =>
          entries.length === 0 ? (
            <Empty
              icon={MessagesSquare}
              title={words.none}
              hint={holds && (exploration.device.pool === COMPUTER ? words.noneOnComputer : words.noneHint)}
            />
          ) : (
            <ol ref={list} className={classes.list} aria-label={words.entries} tabIndex={0}>
              {entries.map((entry, at) => (
                <EntryItem key={entry.number} entry={entry} before={entries[at - 1]} />
              ))}
            </ol>
          )
        }
      </Loaded>
      {goal && (state === 'running' || state === 'pausing') && <GoalProgress taskId={goal.id} />}
      {holds && <Composer exploration={exploration} />}
    </>
  );
}

function Composer({ exploration: { id, state, goal, device } }: { exploration: Exploration }): ReactNode {
  const words = useWords();
  const [text, setText] = useState('');
  const [settings, setSettings] = useState<RunSettings>({});
  const [tuning, setTuning] = useState(false);
  const open = goal?.verdict === null ? goal : undefined;
  const say = useAction(
    (sent: string) =>
      open ? farm.explorations.guide(id, sent) : farm.explorations.goal(id, { ...settings, goal: sent }),
    {
      inPlace: true,
      // More may have been typed while it was being sent.
      onDone: (_, sent) => setText((now) => (now.startsWith(sent) ? now.slice(sent.length) : now)),
    },
  );
  const steer = useAction((act: () => Promise<unknown>) => act());
  const canSay = text.trim() !== '' && !say.isPending;
  const small = { size: 'xs', variant: 'default' } as const;
  return (
    <Stack gap="xs" mt="auto">
      <Trouble error={say.error} />
      <Textarea
        aria-label={open ? words.guidance : words.goal}
        placeholder={open ? words.guidanceHint : words.goalHint}
        rows={2}
        value={text}
        onChange={({ target }) => setText(target.value)}
        onKeyDown={(event) => {
          if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
          event.preventDefault();
          if (canSay) say.mutate(text);
        }}
      />
      <Group gap="xs">
        {open && state === 'paused' && (
          <Button {...small} onClick={() => steer.mutate(() => farm.explorations.continue(id))}>
            {words.continue}
          </Button>
        )}
        {open && state !== 'paused' && (
          <Button
            {...small}
            loading={state === 'pausing'}
            onClick={() => steer.mutate(() => farm.explorations.pause(id))}
          >
            {device.pool === COMPUTER ? words.pause : words.takeOver}
          </Button>
        )}
        {open && (
          <Button {...small} onClick={() => steer.mutate(() => farm.cancel(open.id))}>
            {words.cancel}
          </Button>
        )}
        {!open && (
          <Button {...small} onClick={() => setTuning(true)}>
            {Object.keys(settings).length > 0 ? words.settingsSet : words.settings}
          </Button>
        )}
        <Button
          size="xs"
          ml="auto"
          disabled={!canSay}
          loading={say.isPending}
          onClick={() => say.mutate(text)}
        >
          {open ? words.guide : words.start}
        </Button>
      </Group>
      {tuning && (
        <Modal opened size="xl" title={words.nextGoals} onClose={() => setTuning(false)}>
          <RunSettingsFields
            value={settings}
            onChange={setSettings}
            without={['device', 'execution_target', 'replay']}
          />
        </Modal>
      )}
    </Stack>
  );
}
