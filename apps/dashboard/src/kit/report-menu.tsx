import { Button, Menu } from '@mantine/core';
import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ReportFormat } from '#contracts';
import { farm } from '../farm/farm.ts';
import { Link } from './link.tsx';
import { links } from './links.ts';
import { download } from './save-blob.ts';
import { ownZone } from './time.tsx';
import { useAction } from './use-action.tsx';
import { defineWords, useLanguage } from './words.ts';

export const useReportWords = defineWords({
  export: ['Export', '导出'],
  stored: ['Share or delete an export', '分享或删除已导出的报告'],
  docx: ['Word', 'Word'],
  xlsx: ['Excel', 'Excel'],
  html: ['HTML page', 'HTML 网页'],
  zip: ['ZIP with all evidence', 'ZIP（全部资料）'],
  sheet: ['Your sheet, with results', '原表格（附结果）'],
  junit: ['JUnit', 'JUnit'],
  markdown: ['Markdown', 'Markdown'],
});
const FORMATS: ReportFormat[] = ['docx', 'xlsx', 'html', 'zip', 'sheet', 'junit', 'markdown'];

interface Props {
  of: { task_id: string } | { batch_id: string };
  /** The batch came from a spreadsheet. */
  sheet?: boolean;
}

export function ReportMenu({ of, sheet }: Props): ReactNode {
  const [words, language] = [useReportWords(), useLanguage()];
  const make = useAction(async (format: ReportFormat) => {
    const zone = ownZone();
    // A sheet has a language of its own.
    const { url, reason } = await farm.reports.build({
      ...of,
      format,
      language: format === 'sheet' ? undefined : language,
      time_zone: zone,
    });
    if (!url) throw new Error(reason ?? format);
    download(url);
  });
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <Button variant="default" leftSection={<Download size={16} />} loading={make.isPending}>
          {words.export}
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        {FORMATS.filter((format) => format !== 'sheet' || sheet).map((format) => (
          <Menu.Item key={format} onClick={() => make.mutate(format)}>
            {words[format]}
          </Menu.Item>
        ))}
        <Menu.Divider />
        <Menu.Item component={Link} href={links.reports(of)}>
          {words.stored}
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}
