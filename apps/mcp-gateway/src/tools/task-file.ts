import { basename } from 'node:path';
import { z } from 'zod';
import type { Upload } from '#client';
import {
  APK_TYPE,
  describeCount,
  describeSheetProblem,
  FILE_TYPE,
  Sha256,
  SheetOptions,
  strict,
  Case,
  Branch,
  VersionNumber,
} from '#contracts';
import { deliver, deliveryNews, linkTo, requireLocal, TRIAL_BRANCH, withFiles } from '../delivery.ts';
import { checked, object, pageOf, paging, saveTo, text } from '../fields.ts';
import { Refusal } from '../refusal.ts';
import { type Action, action, type Call, toolOfActions } from '../tool.ts';
import { asWritten, savedAnswer, sentences } from '../views.ts';

const Options = strict({ ...SheetOptions.shape, replace: z.boolean().optional(), branch: Branch.optional() });
const given = {
  file: text.optional().describe("Absolute path, or an upload's sha256"),
  csv: text.optional(),
  options: object.optional().describe('app, sheet, map (["Header=role"]), prefix, replace, branch'),
  offset: paging.offset,
};

async function sheetOf(
  call: Call,
  file: string | undefined,
  csv: string | undefined,
): Promise<[Upload, name?: string]> {
  if ((file === undefined) === (csv === undefined)) throw new Refusal('Give file or csv, and only one');
  if (file === undefined) return [Buffer.from(csv ?? ''), 'cases.csv'];
  if (Sha256.safeParse(file).success) return [await (await call.farm.downloadFile(file)).bytes()];
  const local = requireLocal(call, 'Send the sheet with the action upload_link, and give its sha256 as file');
  const { content, realPath } = await local.open(file);
  // A problem quotes the file, so this must not be a way to read just any.
  if (!/\.(?:xls[xm]?|[ct]sv)$/i.test(realPath))
    throw new Refusal('Give a file that ends in .xlsx, .csv or .tsv');
  return [content, basename(file)];
}

function reading(saves: boolean): Action {
  return action(given, async (args, call) => {
    const options = checked(Options, args.options ?? {}, 'options');
    const [content, name] = await sheetOf(call, args.file, args.csv);
    const tried = await call.farm.sheets.import(content, { ...options, name, dry_run: true });
    const isClean = tried.problems.length === 0;
    const { id, cases, counts, problems, notes, columns } =
      saves && isClean ? await call.farm.sheets.import(content, { ...options, name }) : tried;
    const remarks = [
      ...problems.map((each) => `problem: ${describeSheetProblem(each)}`),
      ...notes.map((each) => `note: ${describeSheetProblem(each)}`),
    ];
    const { items, next_offset: next } = pageOf(remarks, args, 40);
    return {
      summary: sentences(
        `${describeCount(cases.length, 'good case')}, ${describeCount(problems.length, 'problem')}`,
        id === null ? 'Nothing was saved or run' : 'Saved, not run. Give mobile_batch create this sheet',
      ),
      facts: {
        sheet: id,
        counts,
        columns: [...new Set(columns.map(({ header, role }) => `${header}=${role}`))].slice(0, 40).join(', '),
        remarks: items,
        next_offset: next,
      },
      failed: saves && !isClean,
    };
  });
}

export const taskFile = toolOfActions(
  {
    name: 'mobile_task_file',
    description:
      'Spreadsheets of cases (XLSX or CSV) and the case library. validate saves nothing; import runs nothing.',
    effect: 'changes',
  },
  {
    template: action(
      { language: z.enum(['en', 'zh']).optional(), save_to: saveTo },
      async ({ language = 'en', save_to: folder }, call) => ({
        summary: sentences('A sheet to fill in', deliveryNews(call, folder)),
        facts: await deliver(
          call,
          `/api/v1/sheets/template?language=${language}`,
          'tapfarm-cases.xlsx',
          folder,
        ),
      }),
    ),
    validate: reading(false),
    import: reading(true),
    upload_link: action({ kind: z.enum(['sheet', 'apk', 'file']) }, async ({ kind }, call) => {
      const [path, type, then] =
        kind === 'apk'
          ? [`builds?branch=${TRIAL_BRANCH}`, APK_TYPE, 'id as apk']
          : ['files', FILE_TYPE, kind === 'sheet' ? 'sha256 as file' : 'sha256 in files'];
      return {
        summary: `Run: curl -H "content-type: ${type}" --data-binary @FILE "URL". Then give its answer's ${then}`,
        facts: await linkTo(call, 'POST', `/api/v1/${path}`),
      };
    }),
    save_case: action(
      { case: object, saved_case: text.optional().describe('A number. save_case adds a version to it') },
      async (args, call) => {
        const saved = await call.farm.saveCase({
          case: checked(Case, await withFiles(call, args.case, 'case'), 'case'),
          number: args.saved_case,
        });
        return savedAnswer(saved, 'It has not been run');
      },
    ),
    cases: action({ query: text.optional(), offset: paging.offset }, async ({ query, offset }, { farm }) => {
      const { cases, next_after: next } = await farm.cases({ text: query, after: offset, limit: 30 });
      const rows = cases.map(({ number, name, folder, tags }) => ({
        number,
        name,
        folder: folder || null,
        tags,
      }));
      return { summary: describeCount(rows.length, 'saved case'), facts: { cases: rows, next_offset: next } };
    }),
    case: action(
      { saved_case: text, version: VersionNumber.optional(), offset: paging.offset },
      async ({ saved_case: name, offset, ...choice }, { farm }) => {
        const { number, version, case: source } = await farm.case(name, choice);
        const { steps, ...rest } = asWritten(source);
        const { items, ...page } = pageOf(steps, { offset }, 60);
        const about = {
          ...rest,
          fields: undefined,
          data: source.data && describeCount(source.data.length, 'row'),
        };
        return {
          summary: `Case ${number}, version ${version.number}`,
          facts: { ...about, steps: items, ...page },
        };
      },
    ),
  },
);
