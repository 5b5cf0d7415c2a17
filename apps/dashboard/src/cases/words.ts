import { defineWords } from '../kit/words.ts';

/** What several of the library's views say. */
export const useCaseWords = defineWords({
  cases: ['Cases', '用例'],
  case: ['Case', '用例'],
  library: ['Library', '用例库'],
  favourites: ['Favourites', '收藏'],
  newCase: ['New case', '新建用例'],
  import: ['Import', '导入'],
  download: ['Download as a flow file', '下载为流程文件'],
  run: ['Run', '运行'],
  runSaved: ['Run without your edits', '运行（不含未保存的修改）'],
  number: ['Number', '编号'],
  folder: ['Folder', '目录'],
  folderHint: ['Such as Shop/Checkout', '例如：商城/结算'],
  tags: ['Tags', '标签'],
  branch: ['Branch', '分支'],
  steps: ['Steps', '步骤'],
  changed: ['Changed', '修改时间'],
  note: ['Note', '备注'],
  archived: ['archived', '已归档'],
  unreviewed: ['unreviewed', '未审核'],
  version: [(n: number) => `Version ${n}`, (n: number) => `版本 ${n}`],
  task: [(n: number) => `Task ${n}`, (n: number) => `任务 ${n}`],
  count: [
    (n: number) => (n === 1 ? '1 case' : `${n.toLocaleString('en')} cases`),
    (n: number) => `${n} 个用例`,
  ],
});
