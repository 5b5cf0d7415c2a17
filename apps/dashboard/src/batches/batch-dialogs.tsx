import { Checkbox, Group, TextInput } from '@mantine/core';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import type { Batch, Case } from '#contracts';
import { farm } from '../farm/farm.ts';
import { BuildPicker } from '../kit/build-picker.tsx';
import { FavouriteDialog } from '../kit/favourite-dialog.tsx';
import { NumberField } from '../kit/fields.tsx';
import { FormDialog } from '../kit/form.tsx';
import { links } from '../kit/links.ts';
import { useRequestId } from '../kit/request-id.ts';
import { useStandingWords } from '../kit/standing.tsx';
import { useAction } from '../kit/use-action.tsx';
import { useCommonWords } from '../kit/words.ts';
import { CaseChoice, type Choice } from './case-choice.tsx';
import { useDialogWords } from './dialog-words.ts';
import { useOptionWords } from './option-words.ts';
import { hasCases } from './plan-fields.tsx';
import { lacksId, SetupFields } from './setup-fields.tsx';
import { ENDED } from './standing.tsx';

interface Props {
  batch: Batch;
  onClose: () => void;
}

export function AddCasesDialog({ batch, onClose }: Props): ReactNode {
  const [words, common] = [useDialogWords(), useCommonWords()];
  const [choice, setChoice] = useState<Choice>({});
  const [setups, setSetups] = useState<Case[]>([]);
  const add = useAction(() => farm.batches.add(batch.id, { ...choice, setups }), {
    inPlace: true,
    onDone: onClose,
  });
  return (
    <FormDialog
      title={words.addCases}
      submit={common.add}
      size="xl"
      action={add}
      ready={(choice.cases || choice.select ? hasCases(choice) : setups.length > 0) && !setups.some(lacksId)}
      onClose={onClose}
    >
      <CaseChoice value={choice} branch={batch.branch} onChange={setChoice} />
      <SetupFields value={setups} onChange={setSetups} />
    </FormDialog>
  );
}

export function CapDialog({ batch: { id, status, cost, options }, onClose }: Props): ReactNode {
  const [words, names, common] = [useDialogWords(), useOptionWords(), useCommonWords()];
  const [cap, setCap] = useState(options.max_cost);
  const save = useAction(() => farm.batches.continue(id, { max_cost: cap ?? null }), {
    inPlace: true,
    onDone: onClose,
  });
  const paused = status === 'paused';
  return (
    <FormDialog
      title={paused ? words.continue : words.cap}
      submit={paused ? words.continue : common.save}
      size="md"
      action={save}
      onClose={onClose}
    >
      <NumberField
        data-autofocus
        label={names.max_cost}
        description={words.spent((cost ?? 0).toFixed(4))}
        placeholder={names.noCap}
        hideControls
        allowNegative={false}
        value={cap}
        onChange={setCap}
      />
    </FormDialog>
  );
}

export function RerunDialog({ batch: { id, totals }, onClose }: Props): ReactNode {
  const [words, standing, router, requestId] = [
    useDialogWords(),
    useStandingWords(),
    useRouter(),
    useRequestId(),
  ];
  const had = ENDED.filter((result) => totals[result] > 0);
  const [chosen, setChosen] = useState<string[]>(had);
  const [build, setBuild] = useState<string>();
  const [draft, setDraft] = useState(false);
  const [name, setName] = useState('');
  const common = useCommonWords();
  const request = {
    name: name.trim() || undefined,
    results: had.filter((result) => chosen.includes(result)),
    build_id: build,
    start: !draft,
  };
  const copy = useAction(() => farm.batches.copy(id, { ...request, request_id: requestId(request) }), {
    inPlace: true,
    onDone: (made) => router.push(links.batch(made.id)),
  });
  return (
    <FormDialog
      title={words.rerun}
      submit={words.rerun}
      size="md"
      action={copy}
      ready={request.results.length > 0}
      onClose={onClose}
    >
      <Checkbox.Group label={words.which} value={chosen} onChange={setChosen}>
        <Group mt={6}>
          {had.map((result) => (
            <Checkbox key={result} value={result} label={`${standing[result]} (${totals[result]})`} />
          ))}
        </Group>
      </Checkbox.Group>
      <TextInput
        label={common.name}
        placeholder={words.sameName}
        maxLength={200}
        value={name}
        onChange={({ target }) => setName(target.value)}
      />
      <BuildPicker value={build} onChange={setBuild} placeholder={words.sameBuild} />
      <Checkbox label={words.asDraft} checked={draft} onChange={({ target }) => setDraft(target.checked)} />
    </FormDialog>
  );
}

export function BatchFavouriteDialog({ batch: { id, name }, onClose }: Props): ReactNode {
  return (
    <FavouriteDialog
      title={useDialogWords().favourite}
      suggested={name}
      of={{ from_batch: id }}
      onClose={onClose}
    />
  );
}
