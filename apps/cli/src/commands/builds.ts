import type { BuildFilter, BuildOrigin } from '#contracts';
import { describeOrigin, versionOf } from '../farm/builds.ts';
import { connect } from '../farm/connect.ts';
import { openBuild, sendBuild } from '../run/build.ts';
import { type Output, plain, printJson, printTable } from '../terminal.ts';

export async function list({ json, ...filter }: BuildFilter & Output): Promise<void> {
  const page = await connect().builds.list(filter);
  if (json) return printJson(page);
  if (page.builds.length === 0)
    return console.log(
      Object.keys(filter).length > 0
        ? 'No build fits.'
        : 'No builds yet. "tapfarm builds upload FILE" adds one.',
    );
  printTable(
    ['BUILD', 'APP', 'VERSION', 'BRANCH', 'COMMIT', 'SPLITS', 'MIB', 'UPLOADED'],
    page.builds.map((build) => [
      build.id,
      build.app,
      versionOf(build),
      build.branch,
      build.commit?.slice(0, 12) ?? null,
      build.splits.length || null,
      (build.size / 2 ** 20).toFixed(1),
      new Date(build.created_at).toLocaleString(),
    ]),
  );
  if (page.next_before !== null) console.log(`For older ones, add --before ${page.next_before}.`);
}

export async function upload(files: string[], { json, ...origin }: BuildOrigin & Output): Promise<void> {
  const local = await openBuild(files, origin);
  const { build, uploaded } = await sendBuild(connect(), local);
  if (json) return printJson({ ...build, uploaded });
  const what = `${build.app} ${versionOf(build)}${build.splits.length > 0 ? ` with ${build.splits.join(', ')}` : ''}`;
  console.log(plain(uploaded ? `Uploaded ${what}.` : `The farm had ${what} already.`));
  console.log(plain(`It is build ${build.id}, ${describeOrigin(build)}.`));
}
