import { Button, Group, Select, SimpleGrid, Stack, TextInput } from '@mantine/core';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { AppId, canonical, OVERLAPS, type Schedule, type ScheduleChange } from '#contracts';
import { hasCases, PlanFields } from '../batches/plan-fields.tsx';
import { farm } from '../farm/farm.ts';
import { useNewestBuilds } from '../farm/queries.ts';
import { describeBuild, useBuild } from '../kit/build-picker.tsx';
import { ChangedMeanwhile } from '../kit/changed-meanwhile.tsx';
import { Link } from '../kit/link.tsx';
import { links } from '../kit/links.ts';
import { Trouble } from '../kit/loaded.tsx';
import { Page, Section } from '../kit/page.tsx';
import { ownZone } from '../kit/time.tsx';
import { useAction } from '../kit/use-action.tsx';
import { defineWords, useCommonWords } from '../kit/words.ts';
import { CronEditor } from './cron-editor.tsx';
import { cronOf, NIGHTLY } from './cron-presets.ts';
import { useScheduleWords, useSpanText } from './words.ts';

const MINUTE_MS = 60_000;
const CATCH_UPS = [1, 15, 60, 180, 360, 720, 1440].map((minutes) => minutes * MINUTE_MS);

const useWords = defineWords({
  edit: [(name: string) => `Edit ${name}`, (name: string) => `编辑 ${name}`],
  example: ['Such as Nightly', '例如：每晚回归'],
  build: ['Build', '构建'],
  none: ['Install nothing', '不安装'],
  newest: ['Looked up at each firing', '每次触发时查找'],
  fixed: ['Always the same', '固定构建'],
  noBuild: ['Upload a build, or type an app’s package name', '请上传构建，或输入应用包名'],
});

type Draft = Required<ScheduleChange>;

function draftOf(schedule: Schedule | undefined): Draft {
  const fresh: Draft = {
    cron: cronOf(NIGHTLY),
    time_zone: ownZone(),
    batch: { select: {} },
    app: null,
    overlap: 'skip',
    catch_up_ms: 360 * MINUTE_MS,
  };
  const { cron, time_zone: zone, batch, app, overlap, catch_up_ms: late } = schedule ?? fresh;
  return { cron, time_zone: zone, batch, app, overlap, catch_up_ms: late };
}

/** Makes a schedule, or changes the one that is given. */
export function ScheduleForm({ schedule }: { schedule?: Schedule }): ReactNode {
  const [words, names, common, spanText, router] = [
    useWords(),
    useScheduleWords(),
    useCommonWords(),
    useSpanText(),
    useRouter(),
  ];
  const [name, setName] = useState(schedule?.name ?? '');
  const [first, setFirst] = useState(() => draftOf(schedule));
  // Only these are sent, so that saving undoes nothing else that someone has set meanwhile.
  const [edits, setEdits] = useState<Partial<Draft>>({});
  const draft = { ...first, ...edits };
  const set = (change: Partial<Draft>): void => setEdits({ ...edits, ...change });
  const now = schedule ? draftOf(schedule) : first;
  const clashesWith = (theirs: Draft): (keyof Draft)[] =>
    (Object.keys(edits) as (keyof Draft)[]).filter((key) => canonical(theirs[key]) !== canonical(first[key]));
  const clashes = clashesWith(now);
  const clashing = (of: Draft): object => Object.fromEntries(clashes.map((key) => [key, of[key]]));
  const save = useAction(
    async () => {
      const cron = draft.cron.trim();
      if (!schedule) return farm.schedules.create({ name: name.trim(), ...draft, cron });
      // A change to what was not edited here is no reason to refuse.
      const newest = await farm.schedules.get(schedule.name);
      const { revision } = clashesWith(draftOf(newest)).length > 0 ? schedule : newest;
      return farm.schedules.change(schedule.name, { ...edits, cron: edits.cron && cron, based_on: revision });
    },
    { inPlace: true, onDone: (saved) => router.replace(links.schedule(saved.name)) },
  );
  const busy = save.isPending || save.isSuccess;
  const settle = (): void => {
    setFirst(now);
    save.reset();
  };
  const back = schedule
    ? { href: links.schedule(schedule.name), label: schedule.name }
    : { href: '/schedules/', label: names.schedules };
  return (
    <Page title={schedule ? words.edit(schedule.name) : names.make} back={back}>
      <Stack maw={900}>
        {!schedule && (
          <TextInput
            label={common.name}
            placeholder={words.example}
            required
            maw={440}
            maxLength={100}
            value={name}
            onChange={({ target }) => setName(target.value)}
          />
        )}
        <Section title={names.when}>
          <CronEditor value={draft} onChange={set} />
          <SimpleGrid type="container" cols={{ base: 1, '700px': 2 }} spacing="md" verticalSpacing="sm">
            <Select
              label={names.overlap}
              allowDeselect={false}
              value={draft.overlap}
              data={OVERLAPS.map((each) => ({ value: each, label: names[each] }))}
              onChange={(overlap) => overlap && set({ overlap })}
            />
            <Select
              label={names.catchUp}
              allowDeselect={false}
              value={String(draft.catch_up_ms)}
              data={[...new Set([...CATCH_UPS, draft.catch_up_ms])]
                .sort((a, b) => a - b)
                .map((ms) => ({ value: String(ms), label: spanText(ms) }))}
              onChange={(ms) => set({ catch_up_ms: Number(ms) })}
            />
          </SimpleGrid>
        </Section>
        <PlanFields
          value={draft.batch}
          onChange={(batch) => set({ batch })}
          build={
            <Install
              app={draft.app}
              buildId={draft.batch.build_id}
              onChange={(app, id) => set({ app, batch: { ...draft.batch, build_id: id } })}
            />
          }
        />
        {schedule && clashes.length > 0 && !busy ? (
          <ChangedMeanwhile
            by={schedule.updated_by}
            before={clashing(first)}
            after={clashing(now)}
            onTheirs={() => (settle(), setEdits({}))}
            onMine={settle}
          />
        ) : (
          <Trouble error={save.error} title={common.failedToDo} />
        )}
        <Group gap="xs">
          <Button
            loading={busy}
            disabled={!hasCases(draft.batch) || name.trim() === '' || clashes.length > 0}
            onClick={() => save.mutate()}
          >
            {common.save}
          </Button>
          <Button component={Link} href={back.href} variant="default">
            {common.cancel}
          </Button>
        </Group>
      </Stack>
    </Page>
  );
}

interface InstallProps {
  app: string | null;
  buildId: string | undefined;
  onChange: (app: string | null, buildId: string | undefined) => void;
}

/** An app's newest build, or one build for good. */
function Install({ app, buildId, onChange }: InstallProps): ReactNode {
  const [words, names, chosen] = [useWords(), useScheduleWords(), useBuild(buildId)];
  const [typed, setTyped] = useState('');
  const builds = useNewestBuilds().data ?? [];
  // An app can be named before its first build is there.
  const apps = new Set([
    ...builds.map((each) => each.app),
    ...(app ? [app] : []),
    ...(typed.includes('.') && AppId.safeParse(typed).success ? [typed] : []),
  ]);
  const fixed = new Map(builds.map((each) => [each.id, describeBuild(each)]));
  if (buildId) fixed.set(buildId, chosen ? describeBuild(chosen) : buildId);
  return (
    <Select
      label={words.build}
      placeholder={words.none}
      nothingFoundMessage={words.noBuild}
      searchable
      clearable
      onSearchChange={setTyped}
      data={[
        {
          group: words.newest,
          items: [...apps].map((each) => ({ value: each, label: names.newestOf(each) })),
        },
        { group: words.fixed, items: [...fixed].map(([value, label]) => ({ value, label })) },
      ]}
      value={app ?? buildId ?? null}
      onChange={(value) => (value && fixed.has(value) ? onChange(null, value) : onChange(value, undefined))}
    />
  );
}
