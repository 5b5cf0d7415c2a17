import { Menu } from '@mantine/core';
import { modals } from '@mantine/modals';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import type { CaseDetail } from '#contracts';
import { farm } from '../farm/farm.ts';
import { useMay } from '../farm/me.ts';
import { askText } from '../kit/ask-text.tsx';
import { DialogForm } from '../kit/dialog-form.tsx';
import { FavouriteDialog } from '../kit/favourite-dialog.tsx';
import { links } from '../kit/links.ts';
import { ActionItem } from '../kit/menu-items.tsx';
import { MoreMenu } from '../kit/more-menu.tsx';
import { saveBlob } from '../kit/save-blob.ts';
import { useMenuDialog } from '../kit/use-menu-dialog.ts';
import { defineWords, useCommonWords } from '../kit/words.ts';
import { type Filing, FilingFields } from './filing-fields.tsx';
import { useCaseWords } from './words.ts';

const useWords = defineWords({
  favour: ['Add to favourites', '加入收藏'],
  move: ['Move or renumber', '移动或修改编号'],
  branch: ['Edit on a branch', '在分支上编辑'],
  branchHint: [
    'It starts where the main line stands, and nothing on it changes the main line.',
    '分支从主线的当前版本开始，分支上的改动不影响主线。',
  ],
  open: ['Open', '打开'],
  quarantine: ['Quarantine', '隔离'],
  quarantineHint: [
    'It still runs in batches, and has no say in their verdicts.',
    '隔离后仍会在批次中运行，但不影响批次的结论。',
  ],
  reason: ['Reason', '原因'],
  lift: ['Lift the quarantine', '解除隔离'],
  archive: ['Archive', '归档'],
  unarchive: ['Bring it back', '取消归档'],
});

export function CaseMenu({ detail, branch }: { detail: CaseDetail; branch: string }): ReactNode {
  const [own, words, common, router] = [useWords(), useCaseWords(), useCommonWords(), useRouter()];
  const { id, number, archived, quarantine } = detail;
  const tester = useMay('tester');
  const { dialog, open, close, menu } = useMenuDialog<'favourite'>();

  const download = async (): Promise<void> =>
    saveBlob(new Blob([await farm.exportCase(id, { version: detail.version.number })]), `${number}.yaml`);
  const openBranch = async (name: string): Promise<void> => {
    // The farm says here whether a branch can have that name.
    await farm.case(id, { branch: name });
    router.push(links.case(id, { branch: name, tab: 'edit' }));
  };
  const move = async (filing: Filing): Promise<void> => {
    await farm.updateCase(id, { number: filing.number.trim(), folder: filing.folder.trim() });
    // The address may name it by its old number.
    router.replace(links.case(id, { branch }));
  };
  const item = (label: string, onClick: () => void): ReactNode => (
    <Menu.Item onClick={onClick}>{label}</Menu.Item>
  );
  return (
    <>
      <MoreMenu ref={menu}>
        <ActionItem verb={words.download} act={download} />
        {tester && !archived && (
          <>
            {item(own.favour, () => open('favourite'))}
            {item(own.move, () =>
              modals.open({ title: own.move, size: 'lg', children: <MoveForm first={detail} act={move} /> }),
            )}
            {item(own.branch, () =>
              askText({
                title: own.branch,
                hint: own.branchHint,
                label: words.branch,
                verb: own.open,
                act: openBranch,
              }),
            )}
            <Menu.Divider />
            {quarantine ? (
              <ActionItem verb={own.lift} act={() => farm.batches.liftQuarantine(id)} />
            ) : (
              item(own.quarantine, () =>
                askText({
                  title: own.quarantine,
                  hint: own.quarantineHint,
                  label: own.reason,
                  act: (reason) => farm.batches.quarantine(id, { reason }),
                }),
              )
            )}
          </>
        )}
        {tester && (
          <ActionItem
            verb={archived ? own.unarchive : own.archive}
            act={() => farm.updateCase(id, { archived: !archived })}
          />
        )}
      </MoreMenu>
      {dialog && (
        <FavouriteDialog
          title={own.favour}
          submit={common.add}
          suggested={detail.name}
          of={{ task: { saved_case: id, branch } }}
          onClose={close}
          onSaved={() => router.push(links.favourite())}
        />
      )}
    </>
  );
}

function MoveForm({ first, act }: { first: Filing; act: (filing: Filing) => Promise<void> }): ReactNode {
  const [filing, setFiling] = useState(first);
  return (
    <DialogForm verb={useCommonWords().save} act={() => act(filing)}>
      <FilingFields value={filing} onChange={setFiling} />
    </DialogForm>
  );
}
