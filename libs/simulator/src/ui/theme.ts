export interface Theme {
  dark: boolean;
  primary: string;
  onPrimary: string;
  surface: string;
  container: string;
  text: string;
  muted: string;
  outline: string;
  divider: string;
  error: string;
}

export const DEFAULT_COLOR = '#3f5aa9';

/** Moves a `#rrggbb` colour part of the way towards another. */
export function mix(from: string, to: string, share: number): string {
  const channel = (color: string, at: number): number => Number.parseInt(color.slice(at, at + 2), 16);
  const channels = [1, 3, 5].map((at) =>
    Math.round(channel(from, at) * (1 - share) + channel(to, at) * share),
  );
  return `#${channels.map((value) => value.toString(16).padStart(2, '0')).join('')}`;
}

/** A Material-like palette from one colour. */
export function makeTheme(color = DEFAULT_COLOR, dark = false): Theme {
  const surface = mix(dark ? '#111214' : '#ffffff', color, dark ? 0.05 : 0.02);
  const text = dark ? '#e4e3e8' : '#1b1c1f';
  const primary = dark ? mix(color, '#ffffff', 0.58) : color;
  return {
    dark,
    primary,
    onPrimary: dark ? mix(color, '#000000', 0.55) : '#ffffff',
    surface,
    container: mix(surface, primary, dark ? 0.13 : 0.08),
    text,
    muted: mix(text, surface, 0.3),
    outline: mix(text, surface, 0.48),
    divider: mix(text, surface, 0.86),
    error: dark ? '#f2b8b5' : '#b3261e',
  };
}
