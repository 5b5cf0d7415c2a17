'use client';

import { Button, Code, Group, Menu, SimpleGrid, Text, TextInput } from '@mantine/core';
import { Dropzone } from '@mantine/dropzone';
import { useDebouncedValue, useDisclosure } from '@mantine/hooks';
import { Package, Upload } from 'lucide-react';
import { parseAsString, useQueryStates } from 'nuqs';
import { type ReactNode, useState } from 'react';
import { type Build, BUILD_TOO_LARGE, describeSize, MAIN_LINE, MAX_BUILD_BYTES } from '#contracts';
import { farm } from '../farm/farm.ts';
import { useMay } from '../farm/me.ts';
import { describeBuild } from '../kit/build-picker.tsx';
import { FormDialog, problemAt } from '../kit/form.tsx';
import { Link } from '../kit/link.tsx';
import { links } from '../kit/links.ts';
import { PagedTable } from '../kit/loaded-table.tsx';
import { Empty } from '../kit/loaded.tsx';
import { RowMenu } from '../kit/more-menu.tsx';
import { NoMatch } from '../kit/no-match.tsx';
import { Page } from '../kit/page.tsx';
import { When } from '../kit/time.tsx';
import { useAction } from '../kit/use-action.tsx';
import { usePaged } from '../kit/use-paged.ts';
import { defineWords } from '../kit/words.ts';
import { Pools } from './pools.tsx';

const useWords = defineWords({
  title: ['Builds', '构建'],
  about: [
    'The APKs that tasks install. A device that has one already does not install it again.',
    '供任务安装的 APK。设备上已有相同文件时不会重复安装。',
  ],
  upload: ['Upload a build', '上传构建'],
  send: ['Upload', '上传'],
  uploaded: ['The build is uploaded', '构建已上传'],
  none: ['No builds yet', '还没有构建'],
  noneHint: [
    'Upload your app’s APK, and then choose it for a task or a batch.',
    '上传应用的 APK 后，即可在任务或批次中选用。',
  ],
  noMatch: ['No build fits', '没有匹配的构建'],
  task: ['Run a task on it', '用它运行任务'],
  batch: ['Run a batch on it', '用它运行批次'],
  app: ['App', '应用'],
  version: ['Version', '版本'],
  branch: ['Branch', '分支'],
  commit: ['Commit', '提交'],
  size: ['Size', '大小'],
  when: ['Uploaded', '上传时间'],
  splits: [(n: number) => (n === 1 ? '1 split' : `${n} splits`), (n: number) => `${n} 个分包`],
  file: ['Build file', '构建文件'],
  drop: ['Drop a file here, or click to choose one', '把文件拖到这里，或点击选择'],
  kinds: [
    'An .apk, or an .apks, .xapk or .zip of a base with its splits. Up to 2 GiB.',
    '.apk，或包含基础包和分包的 .apks、.xapk、.zip，最大 2 GiB。',
  ],
  newest: [
    'It becomes this branch’s newest build, which schedules may run.',
    '它将成为该分支的最新构建，定时计划可能会使用它。',
  ],
});

const TEXT = parseAsString.withDefault('');
const FILTER = { app: TEXT, branch: TEXT, commit: TEXT };

/** A build is run with the cases of its own branch. */
function startOn({ id, branch }: Build): { build: string; branch?: string } {
  return { build: id, branch: branch === MAIN_LINE ? undefined : branch };
}

export function BuildsPage(): ReactNode {
  const [words, tester] = [useWords(), useMay('tester')];
  const [uploading, { open, close }] = useDisclosure();
  const [typed, setTyped] = useQueryStates(FILTER);
  const [settled] = useDebouncedValue(typed, 400);
  const filter = Object.fromEntries(Object.entries(settled).filter(([, text]) => text !== ''));
  const paged = usePaged(['builds', 'list', filter], async (before) => {
    const { builds, next_before: next } = await farm.builds.list({ ...filter, before, limit: 15 });
    return [builds, next];
  });
  const filtered = Object.keys(filter).length > 0;
  return (
    <Page
      title={words.title}
      about={words.about}
      actions={
        tester && (
          <Button leftSection={<Upload size={16} />} onClick={open}>
            {words.upload}
          </Button>
        )
      }
    >
      {(filtered || paged.data?.length !== 0) && (
        <Group gap="xs">
          {(['app', 'branch', 'commit'] as const).map((key) => (
            <TextInput
              key={key}
              type="search"
              size="xs"
              flex="1 1 100px"
              maw={220}
              aria-label={words[key]}
              placeholder={words[key]}
              value={typed[key]}
              onChange={({ target }) => void setTyped({ [key]: target.value.trim() })}
            />
          ))}
        </Group>
      )}
      <PagedTable
        paged={paged}
        label={words.title}
        rowKey={({ id, branch, commit }) => `${id}/${branch}/${commit}`}
        empty={
          filtered ? (
            <NoMatch title={words.noMatch} onClear={() => setTyped(null)} />
          ) : (
            <Empty icon={Package} title={words.none} hint={words.noneHint} />
          )
        }
        columns={[
          {
            header: words.app,
            cell: ({ app, splits }) => (
              <>
                {app}{' '}
                {splits.length > 0 && (
                  <Text span size="xs" c="dimmed">
                    {words.splits(splits.length)}
                  </Text>
                )}
              </>
            ),
          },
          {
            header: words.version,
            cell: ({ version_name: name, version_code: code }) => (
              <>
                {name}{' '}
                {code !== null && (
                  <Text span inherit c="dimmed">
                    ({code})
                  </Text>
                )}
              </>
            ),
          },
          { header: words.branch, cell: ({ branch }) => branch },
          {
            header: words.commit,
            cell: ({ commit }) => commit && <Code title={commit}>{commit.slice(0, 10)}</Code>,
            from: 'md',
            tight: true,
          },
          {
            header: words.size,
            cell: ({ size }) => describeSize(size),
            from: 'sm',
            tight: true,
            align: 'right',
          },
          {
            header: words.when,
            cell: ({ created_at: at, uploaded_by: by }) => (
              <>
                <When at={at} />{' '}
                <Text span inherit c="dimmed">
                  · {by}
                </Text>
              </>
            ),
            from: 'sm',
          },
        ]}
        actions={
          tester &&
          ((build) => (
            <RowMenu name={describeBuild(build)}>
              <Menu.Item component={Link} href={links.run(startOn(build))}>
                {words.task}
              </Menu.Item>
              <Menu.Item component={Link} href={links.newBatch(startOn(build))}>
                {words.batch}
              </Menu.Item>
            </RowMenu>
          ))
        }
      />
      <Pools />
      {uploading && <UploadDialog onClose={close} />}
    </Page>
  );
}

function UploadDialog({ onClose }: { onClose: () => void }): ReactNode {
  const words = useWords();
  const [file, setFile] = useState<File>();
  const [origin, setOrigin] = useState({ branch: '', commit: '' });
  const upload = useAction(
    async () => {
      if (!file || file.size > MAX_BUILD_BYTES) throw new Error(BUILD_TOO_LARGE);
      return farm.builds.upload(file, {
        branch: origin.branch || undefined,
        commit: origin.commit || undefined,
      });
    },
    { inPlace: true, done: words.uploaded, onDone: onClose },
  );
  return (
    <FormDialog
      title={words.upload}
      submit={words.send}
      action={upload}
      fields={['branch', 'commit']}
      ready={file !== undefined}
      onClose={onClose}
    >
      <Dropzone
        multiple={false}
        loading={upload.isPending}
        inputProps={{ 'aria-label': words.file }}
        p="lg"
        ta="center"
        onDrop={([dropped]) => {
          setFile(dropped);
          upload.reset();
        }}
      >
        <Text fw={500} style={{ overflowWrap: 'anywhere' }}>
          {file ? `${file.name} · ${describeSize(file.size)}` : words.drop}
        </Text>
        <Text size="sm" c="dimmed">
          {words.kinds}
        </Text>
      </Dropzone>
      <SimpleGrid cols={2}>
        {(['branch', 'commit'] as const).map((key) => (
          <TextInput
            key={key}
            label={words[key]}
            placeholder={key === 'branch' ? MAIN_LINE : undefined}
            error={problemAt(upload.error, key)}
            value={origin[key]}
            onChange={({ target }) => setOrigin({ ...origin, [key]: target.value.trim() })}
          />
        ))}
      </SimpleGrid>
      <Text size="xs" c="dimmed">
        {words.newest}
      </Text>
    </FormDialog>
  );
}
