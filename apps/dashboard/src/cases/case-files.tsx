import { Button, FileButton, Group, Input } from '@mantine/core';
import { Paperclip } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { type Case, stepsIn, type TaskFiles } from '#contracts';
import { farm } from '../farm/farm.ts';
import { RemovablePill } from '../kit/removable-pill.tsx';
import { useAction } from '../kit/use-action.tsx';
import { defineWords } from '../kit/words.ts';
import type { Draft } from './use-draft.ts';

const useWords = defineWords({
  files: ['Files', '文件'],
  about: ['A “push” step names one in its “from”.', 'push 步骤通过 from 引用这些文件。'],
  attach: ['Attach a file', '添加文件'],
  remove: [(name: string) => `Remove ${name}`, (name: string) => `移除 ${name}`],
});

export function filesAfter(files: TaskFiles | undefined, changes: Draft['files']): TaskFiles | undefined {
  const kept = Object.entries({ ...files, ...changes }).filter(
    (each): each is [string, string] => each[1] !== null,
  );
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}

interface Props {
  of: Case | undefined;
  files: TaskFiles | undefined;
  onChange: (change: NonNullable<Draft['files']>) => void;
}

/** It shows once a case has a use for files. */
export function CaseFiles({ of, files, onChange }: Props): ReactNode {
  const words = useWords();
  const pushed = [...(of ? stepsIn(of) : [])].flatMap(({ step }) => step.push?.from ?? []);
  // A browser gives no folder, so the step that wants such a file supplies it: first one that has none yet.
  const pathOf = (name: string): string => {
    const wanted = pushed.filter((from) => `/${from}`.endsWith(`/${name}`));
    return wanted.find((from) => !files?.[from]) ?? wanted[0] ?? name;
  };
  const upload = useAction((file: File) => farm.uploadFile(file), {
    onDone: ({ sha256 }, { name }) => onChange({ [pathOf(name)]: sha256 }),
  });
  const forget = useRef<() => void>(null);
  const attach = (file: File | null): void => {
    if (file) upload.mutate(file);
    // Or the browser would say nothing when the same file is chosen again.
    forget.current?.();
  };
  if (!files && pushed.length === 0) return null;
  return (
    <Input.Wrapper label={words.files} description={words.about} labelElement="div">
      <Group gap="xs" mt={6}>
        {Object.keys(files ?? {}).map((name) => (
          <RemovablePill key={name} label={words.remove(name)} onRemove={() => onChange({ [name]: null })}>
            {name}
          </RemovablePill>
        ))}
        <FileButton resetRef={forget} onChange={attach}>
          {(props) => (
            <Button
              {...props}
              size="xs"
              variant="default"
              leftSection={<Paperclip size={14} />}
              loading={upload.isPending}
            >
              {words.attach}
            </Button>
          )}
        </FileButton>
      </Group>
    </Input.Wrapper>
  );
}
