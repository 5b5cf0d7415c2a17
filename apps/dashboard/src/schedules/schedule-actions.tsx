import { Button, Menu } from '@mantine/core';
import { Play } from 'lucide-react';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import type { Schedule } from '#contracts';
import { farm } from '../farm/farm.ts';
import { Link } from '../kit/link.tsx';
import { links } from '../kit/links.ts';
import { ConfirmItem } from '../kit/menu-items.tsx';
import { MoreMenu } from '../kit/more-menu.tsx';
import { useRequestId } from '../kit/request-id.ts';
import { useAction } from '../kit/use-action.tsx';
import { defineWords, useCommonWords } from '../kit/words.ts';
import { useOutcomeWords } from './firing.tsx';

const useWords = defineWords({
  run: ['Run now', '立即运行'],
  pause: ['Pause', '暂停'],
  resume: ['Resume', '继续'],
  actions: [(name: string) => `Actions for ${name}`, (name: string) => `${name} 的操作`],
  deleteBody: [
    'The schedule and its past firings go for good. Its batches stay.',
    '定时计划及其触发记录将被永久删除，已生成的批次会保留。',
  ],
});

/** In a row of a list, all of them are in the menu. */
export function ScheduleActions({
  schedule: { name, paused, last },
  inRow,
}: {
  schedule: Pick<Schedule, 'name' | 'paused' | 'last'>;
  inRow?: boolean;
}): ReactNode {
  const [words, common, outcomes] = [useWords(), useCommonWords(), useOutcomeWords()];
  const [router, requestId] = [useRouter(), useRequestId()];
  const run = useAction(async () => {
    const { batch, outcome, reason } = await farm.schedules.run(name, {
      request_id: requestId([name, last?.id]),
    });
    if (batch) router.push(links.batch(batch.id));
    else if (outcome !== 'starting') throw new Error(reason ?? outcomes[outcome]);
    return batch;
  });
  // Until the batch's page has opened, another click would be another firing.
  const starting = run.isPending || Boolean(run.data);
  const toggle = useAction(() => (paused ? farm.schedules.resume(name) : farm.schedules.pause(name)));

  const [edit, toggled] = [links.editSchedule(name), paused ? words.resume : words.pause];
  return (
    <>
      {!inRow && (
        <>
          <Button leftSection={<Play size={16} />} loading={starting} onClick={() => run.mutate()}>
            {words.run}
          </Button>
          <Button variant="default" loading={toggle.isPending} onClick={() => toggle.mutate()}>
            {toggled}
          </Button>
          <Button variant="default" component={Link} href={edit}>
            {common.edit}
          </Button>
        </>
      )}
      <MoreMenu label={words.actions(name)} inRow={inRow} loading={inRow && starting}>
        {inRow && (
          <>
            <Menu.Item onClick={() => run.mutate()}>{words.run}</Menu.Item>
            <Menu.Item onClick={() => toggle.mutate()}>{toggled}</Menu.Item>
            <Menu.Item component={Link} href={edit}>
              {common.edit}
            </Menu.Item>
          </>
        )}
        <ConfirmItem
          verb={common.delete}
          name={name}
          body={words.deleteBody}
          act={() => farm.schedules.delete(name).then(() => router.replace('/schedules/'))}
        />
      </MoreMenu>
    </>
  );
}
