import { NumberInput, type NumberInputProps, TextInput, type TextInputProps } from '@mantine/core';
import { Search } from 'lucide-react';
import type { ReactNode } from 'react';

/** An empty field has no value, so it is left out of a request and the farm's default holds. */
type Optional<Props, Value> = Omit<Props, 'value' | 'onChange'> & {
  value: Value | undefined;
  onChange: (value: Value | undefined) => void;
};

/** With a `unit` of 1000, it shows milliseconds as seconds. */
export function NumberField({
  value,
  onChange,
  unit = 1,
  ...field
}: Optional<NumberInputProps, number> & { unit?: number }): ReactNode {
  // The kit gives text while the number is such as "0.".
  const change = (typed: string | number): void => {
    if (typed === '' || Number.isNaN(Number(typed))) onChange(undefined);
    else onChange(unit === 1 ? Number(typed) : Math.round(Number(typed) * unit));
  };
  return <NumberInput {...field} value={value === undefined ? '' : value / unit} onChange={change} />;
}

/** For text with no spaces, such as a branch, an address or a key. Those that are pasted around it are dropped. */
export function WordField({ value = '', onChange, ...field }: Optional<TextInputProps, string>): ReactNode {
  return (
    <TextInput
      {...field}
      value={value}
      onChange={({ target }) => onChange(target.value.trim() || undefined)}
    />
  );
}

interface SearchProps extends Omit<TextInputProps, 'onChange'> {
  /** What it looks for, which is also its name. */
  hint: string;
  onChange: (text: string) => unknown;
}

export function SearchField({ hint, onChange, ...field }: SearchProps): ReactNode {
  return (
    <TextInput
      type="search"
      aria-label={field.label ? undefined : hint}
      placeholder={hint}
      maxLength={200}
      leftSection={<Search size={field.size === 'xs' ? 14 : 16} />}
      onChange={({ target }) => void onChange(target.value)}
      {...field}
    />
  );
}
