import { Code, Group, Loader, Stack, Text } from '@mantine/core';
import { Dropzone } from '@mantine/dropzone';
import { notifications } from '@mantine/notifications';
import { PackagePlus } from 'lucide-react';
import { type CSSProperties, type ReactNode, useRef, useState } from 'react';
import { describeInstallation, describeValue, type NamedElement } from '#contracts';
import { farm } from '../farm/farm.ts';
import { useAction } from '../kit/use-action.tsx';
import { defineWords } from '../kit/words.ts';
import { Controls } from './controls.tsx';
import classes from './devices.module.css';
import { Surface } from './surface.tsx';
import { Typing } from './typing.tsx';
import type { Hand } from './use-hand.ts';
import type { Picture } from './use-picture.tsx';

const useWords = defineWords({
  hint: ['Click to tap. Right-click to assert.', '单击即点按，右键可添加断言。'],
  picking: ['Click the element to assert.', '请点击要断言的元素。'],
  drop: ['Drop to install', '松开即可安装'],
  file: ['APK to install', '要安装的 APK'],
  installing: ['Installing', '正在安装'],
});

/** A schedule installs its branch's newest build, which one that is only tried here must not become. */
const TRIAL_BRANCH = 'dashboard';

interface Props {
  picture: Picture;
  /** Given while the visitor can drive. */
  hand: Hand | undefined;
  /** Otherwise, what stands under the screen. */
  note: ReactNode;
  pointed: NamedElement | undefined;
  onPoint: (element: NamedElement | undefined) => void;
}

/** The live screen, and for its holder, all that drives it. */
export function Stage({ picture, hand, note, pointed, onPoint }: Props): ReactNode {
  const words = useWords();
  const [inspecting, setInspecting] = useState(false);
  const typing = useRef<HTMLInputElement>(null);
  const chooseFile = useRef<() => void>(null);
  const install = useAction(async ({ leaseId, file }: { leaseId: string; file: File }) => {
    const { id, app } = await farm.builds.upload(file, { branch: TRIAL_BRANCH });
    const installation = await farm.install(leaseId, { build_id: id });
    notifications.show({ title: app, message: describeInstallation(installation), color: 'teal' });
  });
  const under = install.isPending ? words.installing : inspecting ? words.picking : words.hint;
  return (
    <Stack gap="xs" className={classes.stage} style={{ '--ratio': picture.ratio } as CSSProperties}>
      <Dropzone
        unstyled
        className={classes.screen}
        styles={{ inner: { position: 'absolute', inset: 0 } }}
        activateOnClick={false}
        activateOnKeyboard={false}
        activateOnDrag={hand !== undefined}
        multiple={false}
        openRef={chooseFile}
        inputProps={{ 'aria-label': words.file }}
        onDrop={([file]) => hand && file && install.mutate({ leaseId: hand.leaseId, file })}
      >
        {picture.view}
        {hand && (
          <Surface
            hand={hand}
            inspecting={inspecting}
            pointed={pointed}
            onPoint={onPoint}
            onType={() => typing.current?.focus()}
          />
        )}
        <Dropzone.Accept>
          <span className={classes.blank}>
            <PackagePlus size={32} />
            {words.drop}
          </span>
        </Dropzone.Accept>
      </Dropzone>
      {hand ? (
        <>
          <Group gap={6} h={22} wrap="nowrap" justify="center">
            {(hand.busy || install.isPending) && <Loader size={12} color="gray" />}
            <Text size="xs" c="dimmed" truncate>
              {pointed ? <Code>{describeValue(pointed.selector)}</Code> : under}
            </Text>
          </Group>
          <Controls
            hand={hand}
            inspecting={inspecting}
            onInspect={() => setInspecting(!inspecting)}
            installing={install.isPending}
            onInstall={() => chooseFile.current?.()}
          />
          <Typing hand={hand} ref={typing} />
        </>
      ) : (
        <Text size="sm" c="dimmed" ta="center">
          {note}
        </Text>
      )}
    </Stack>
  );
}
