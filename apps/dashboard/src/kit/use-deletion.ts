import { useAction, useConfirm } from './use-action.tsx';
import { useCommonWords } from './words.ts';

interface Subject {
  id: string;
  name: string;
}

/** Asks before a deletion, with what a dry run says would be lost. */
export function useDeletion<Loss extends { refusal: string | null }>(
  remove: (id: string, options?: { dry_run: true }) => Promise<Loss>,
  describe: (loss: Loss) => string,
  onDeleted?: () => void,
): { ask: (subject: Subject) => void; busy: boolean } {
  const [words, confirm] = [useCommonWords(), useConfirm()];
  const real = useAction((id: string) => remove(id), { onDone: onDeleted });
  const trial = useAction(async ({ id, name }: Subject) => {
    const loss = await remove(id, { dry_run: true });
    if (loss.refusal !== null) throw new Error(loss.refusal);
    confirm({ title: `${words.delete}: ${name}`, body: describe(loss), confirm: words.delete }, () =>
      real.mutate(id),
    );
  });
  return { ask: trial.mutate, busy: trial.isPending || real.isPending };
}
