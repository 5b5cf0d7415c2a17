import { Text, TextInput } from '@mantine/core';
import { modals } from '@mantine/modals';
import { type ReactNode, useState } from 'react';
import { DialogForm } from './dialog-form.tsx';
import { defineWords } from './words.ts';

const useWords = defineWords({ note: ['Note (optional)', '备注（可选）'] });

interface Question {
  title: string;
  hint?: string;
  label: string;
  optional?: boolean;
  maxLength?: number;
  /** On its button. The title by default. */
  verb?: string;
  /** With the answer, trimmed. */
  act: (text: string) => Promise<unknown>;
}

/** A dialog for an action that needs one line of text. */
export function askText(question: Question): void {
  modals.open({ title: question.title, children: <Form key={question.title} {...question} /> });
}

type Noted = Pick<Question, 'title' | 'hint' | 'verb'>;

/** Asks before a change to a case or a patch, for the note that the history will show. */
export function useAskNote(): (question: Noted, act: (note: string | undefined) => Promise<unknown>) => void {
  const label = useWords().note;
  return (question, act) =>
    askText({ ...question, label, optional: true, maxLength: 2000, act: (note) => act(note || undefined) });
}

function Form({ title, hint, label, optional, maxLength, verb = title, act }: Question): ReactNode {
  const [text, setText] = useState('');
  return (
    <DialogForm verb={verb} act={() => act(text.trim())}>
      {hint && <Text size="sm">{hint}</Text>}
      <TextInput
        label={label}
        required={!optional}
        maxLength={maxLength}
        data-autofocus
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
    </DialogForm>
  );
}
