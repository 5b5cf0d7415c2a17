import { join } from 'node:path';
import { ScreenText } from '#screen';
import { type Capture, capturesIn, droppedFrom, refusalsOn, tokensIn } from './screens-corpus.ts';
import { printSpeed } from './screens-speed.ts';

/** Times the screen model. Given a folder of captures, it also counts tokens and refused taps on its `screens`. */
export async function benchScreens(capturesDir?: string): Promise<void> {
  printSpeed();
  if (capturesDir === undefined) return;
  const captures = capturesIn(join(capturesDir, 'screens'));
  if (captures.length === 0) throw new Error(`There is no dump in ${join(capturesDir, 'screens')}`);
  printTokens(captures);
  printRefusals(captures);
}

function printTokens(captures: Capture[]): void {
  const summary = (texts: string[]): Record<string, number | undefined> => {
    const counts = texts.map(tokensIn).sort((a, b) => a - b);
    const mean = Math.round(counts.reduce((sum, count) => sum + count) / counts.length);
    return { mean, median: counts[counts.length >> 1], most: counts.at(-1) };
  };
  console.log(`Tokens (o200k) a screen, over ${captures.length} captured screens:`);
  console.table({
    'as text': summary(captures.map(({ screen }) => new ScreenText().render(screen))),
    'raw XML': summary(captures.map(({ screen }) => screen.xml)),
  });
  console.log(
    `Labels and controls missing from the text: ${captures.flatMap(({ screen }) => droppedFrom(screen)).length}`,
  );
}

function printRefusals(captures: Capture[]): void {
  const screens = captures.map(({ name, screen }) => ({ name, ...refusalsOn(screen) }));
  const tried = screens.reduce((sum, screen) => sum + screen.tried, 0);
  const refusing = screens.filter(({ refused }) => refused.length > 0);
  console.log(
    `Refused as covered: ${refusing.flatMap(({ refused }) => refused).length} of ${tried} labels and controls`,
  );
  if (refusing.length === 0) return;
  console.table(
    refusing.map(({ name, refused }) => ({
      screen: name,
      refused: refused.length,
      'with a label': refused.filter(({ labelled }) => labelled).length,
      'for example': refused[0]?.why.slice(0, 70),
    })),
  );
}
