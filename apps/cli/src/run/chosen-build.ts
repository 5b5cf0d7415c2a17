import type { FarmClient } from '#client';
import { type Build, MAIN_LINE } from '#contracts';
import { Failure } from '../failure.ts';
import { buildsWithId } from '../farm/builds.ts';

export interface BuildChoice {
  apk?: string[];
  build?: string;
}

/** The build that `--apk` or `--build` names, uploaded if the farm lacks it. `branch` is where it will run. */
export async function chosenBuild(
  client: FarmClient,
  { apk, build: id }: BuildChoice,
  branch: string = MAIN_LINE,
): Promise<Build | undefined> {
  if (apk) {
    const { onLine, openBuild, sendBuild } = await import('./build.ts');
    const local = onLine(await openBuild(apk, {}), branch === MAIN_LINE ? undefined : branch);
    return (await sendBuild(client, local)).build;
  }
  if (id === undefined) return undefined;
  const [known] = await buildsWithId(client, id);
  if (!known) throw new Failure('usage', `There is no build ${id}. "tapfarm builds" lists them`);
  return known;
}
