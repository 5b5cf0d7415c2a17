import { Menu } from '@mantine/core';
import { modals } from '@mantine/modals';
import { type ReactNode, useState } from 'react';
import { farm } from '../farm/farm.ts';
import { DialogForm } from '../kit/dialog-form.tsx';
import { MoreMenu } from '../kit/more-menu.tsx';
import { useAction, useConfirm } from '../kit/use-action.tsx';
import { defineWords } from '../kit/words.ts';
import { FolderField } from './filing-fields.tsx';
import { useCaseWords } from './words.ts';

const useWords = defineWords({
  menu: ['More for the chosen cases', '对所选用例的更多操作'],
  move: ['Move to a folder', '移动到目录'],
  moving: [(cases: string) => `Move ${cases}`, (cases: string) => `移动 ${cases}`],
  verb: ['Move', '移动'],
  top: ['Leave it empty for no folder', '留空表示不放入目录'],
  archive: ['Archive', '归档'],
  archiving: [(cases: string) => `Archive ${cases}?`, (cases: string) => `归档 ${cases}？`],
  archiveBody: [
    'They leave the lists, and batches no longer run them. Their versions stay, and you can bring them back.',
    '它们将从列表中移除，批次也不再运行它们。版本会保留，可随时取消归档。',
  ],
  unarchive: ['Bring them back', '取消归档'],
});

interface Props {
  ids: string[];
  archived: boolean;
  onDone: () => void;
}

export function ChosenMenu({ ids, archived, onDone }: Props): ReactNode {
  const [own, confirm, cases] = [useWords(), useConfirm(), useCaseWords().count(ids.length)];
  const flip = useAction(() => farm.updateCases({ ids, archived: !archived }), { onDone });
  const move = (folder: string): Promise<void> => farm.updateCases({ ids, folder }).then(onDone);
  const question = { title: own.archiving(cases), body: own.archiveBody, confirm: own.archive };
  return (
    <MoreMenu label={own.menu} inRow loading={flip.isPending}>
      <Menu.Item
        onClick={() => modals.open({ title: own.moving(cases), children: <MoveForm move={move} /> })}
      >
        {own.move}
      </Menu.Item>
      <Menu.Item onClick={() => (archived ? flip.mutate() : confirm(question, () => flip.mutate()))}>
        {archived ? own.unarchive : own.archive}
      </Menu.Item>
    </MoreMenu>
  );
}

function MoveForm({ move }: { move: (folder: string) => Promise<void> }): ReactNode {
  const own = useWords();
  const [folder, setFolder] = useState('');
  return (
    <DialogForm verb={own.verb} act={() => move(folder.trim())}>
      <FolderField description={own.top} value={folder} onChange={setFolder} />
    </DialogForm>
  );
}
