import { Anchor, CloseButton, Code, List, Paper, SimpleGrid, Stack, Text, ThemeIcon } from '@mantine/core';
import type { UseQueryResult } from '@tanstack/react-query';
import { FileSpreadsheet, MousePointerClick, Sparkles } from 'lucide-react';
import type { ReactNode } from 'react';
import { CONNECTION_REMEDIES, type Device, type DeviceList } from '#contracts';
import { useMay } from '../farm/me.ts';
import { useDevices } from '../farm/queries.ts';
import { Link } from '../kit/link.tsx';
import { Loaded } from '../kit/loaded.tsx';
import { Page, Section } from '../kit/page.tsx';
import { defineWords } from '../kit/words.ts';
import { FirstTask, fitForFirstTask, useWelcomed } from './first-task.tsx';

const useWords = defineWords({
  title: ['Welcome to Tapfarm', '欢迎使用 Tapfarm'],
  about: [
    'This project has no tasks yet. Once it has, this page shows how they fare.',
    '此项目还没有任务。有任务后，这里会显示运行情况。',
  ],
  first: ['See it work', '先试一下'],
  firstAbout: [
    'A first task wakes a device, presses Home and reads the screen. It needs no app and no model.',
    '第一个任务会点亮屏幕、按主屏幕键并读取屏幕内容，无需应用，也无需模型。',
  ],
  newHere: ['New here?', '第一次使用？'],
  dismiss: ['Do not show this again', '不再显示'],
  viewer: [
    'Your role can read results. Ask a tester to run a task.',
    '你的角色只能查看结果。请让测试员运行任务。',
  ],
  connect: ['Connect a device', '连接设备'],
  connectAbout: [
    'None is ready. This page goes on by itself as soon as one is.',
    '目前没有可用的设备。设备就绪后，页面会自动继续。',
  ],
  askAdmin: ['It is not enrolled. Ask a farm admin to enrol it', '尚未纳管，请联系平台管理员'],
  attach: [
    'Start an emulator on the farm’s machine, or plug in a phone with USB debugging on. It must show in',
    '在运行 Tapfarm 的电脑上启动模拟器，或连接已开启 USB 调试的手机。设备应出现在',
  ],
  elsewhere: ['If the devices are on another machine,', '如果设备在另一台电脑上，请'],
  addHost: ['add it as a host', '将其添加为主机'],
  demo: ['To look around with simulated phones, start the farm with', '如需用模拟手机体验，请这样启动：'],
  missing: ['If one is attached and does not show,', '如果已连接却没有显示，请'],
  diagnose: ['run the diagnosis', '运行诊断'],
  record: ['Record a case', '录制用例'],
  recordAbout: ['Reserve a device, and click through your app.', '占用一台设备，点击操作你的应用即可。'],
  sheet: ['Import a spreadsheet', '导入表格'],
  sheetAbout: ['Bring the cases that your team has written.', '导入团队已有的测试用例。'],
  model: ['Connect a model', '接入模型'],
  modelAbout: ['Then a test can be a sentence.', '之后用一句话就能写测试。'],
});

const NEXT = [
  ['record', MousePointerClick, '/devices/'],
  ['sheet', FileSpreadsheet, '/import/'],
  ['model', Sparkles, '/settings/'],
] as const;

function useFitDevices(): [UseQueryResult<DeviceList>, fit: Device[]] {
  const query = useDevices();
  return [query, fitForFirstTask(query.data?.devices ?? [], useMay('farm admin'))];
}

/** The overview of a project with no tasks. */
export function Welcome(): ReactNode {
  const [words, mayRun] = [useWords(), useMay('tester')];
  const [query, fit] = useFitDevices();
  return (
    <Page title={words.title} about={words.about}>
      {mayRun ? (
        <Stack maw={960}>
          <Loaded query={query}>
            {({ devices }) =>
              fit.length > 0 ? (
                <Section title={words.first} about={words.firstAbout}>
                  <FirstTask devices={fit} />
                </Section>
              ) : (
                <NoDevice devices={devices} />
              )
            }
          </Loaded>
          <SimpleGrid cols={{ base: 1, sm: 3 }}>
            {NEXT.map(([name, Icon, href]) => (
              <Paper key={name} component={Link} href={href} p="md" c="inherit">
                <ThemeIcon variant="light" color="gray" size="lg" mb="xs">
                  <Icon size={18} />
                </ThemeIcon>
                <Text fw={600}>{words[name]}</Text>
                <Text size="sm" c="dimmed">
                  {words[`${name}About`]}
                </Text>
              </Paper>
            ))}
          </SimpleGrid>
        </Stack>
      ) : (
        <Text>{words.viewer}</Text>
      )}
    </Page>
  );
}

function NoDevice({ devices }: { devices: Device[] }): ReactNode {
  const words = useWords();
  const link = (href: string, text: string): ReactNode => (
    <Anchor component={Link} href={href} inherit underline="always">
      {text}
    </Anchor>
  );
  const why = ({ connection, enrolled, detail }: Device): string | null =>
    connection === 'online' ? (enrolled ? detail : words.askAdmin) : CONNECTION_REMEDIES[connection];
  return (
    <Section title={words.connect} about={words.connectAbout}>
      <List size="sm" spacing="xs" style={{ overflowWrap: 'anywhere' }}>
        {devices
          .filter(({ connection }) => connection !== 'absent')
          .slice(0, 5)
          .map((device) => (
            <List.Item key={device.id}>
              <b>{device.model ?? device.serial}</b>: {why(device)}
            </List.Item>
          ))}
        <List.Item>
          {words.attach} <Code>adb devices</Code>
        </List.Item>
        <List.Item>
          {words.missing} {link('/settings/diagnosis/', words.diagnose)}
        </List.Item>
        <List.Item>
          {words.elsewhere} {link('/settings/hosts/', words.addHost)}
        </List.Item>
        <List.Item>
          {words.demo} <Code>tapfarm up --demo</Code>
        </List.Item>
      </List>
    </Section>
  );
}

/** The same offer for a first visit to a project that has tasks, as a demo has. */
export function Newcomer(): ReactNode {
  const [words, mayRun] = [useWords(), useMay('tester')];
  const [, fit] = useFitDevices();
  const [welcomed, setWelcomed] = useWelcomed();
  if (welcomed || !mayRun || fit.length === 0) return null;
  return (
    <Section
      title={words.newHere}
      about={words.firstAbout}
      actions={<CloseButton aria-label={words.dismiss} onClick={() => setWelcomed(true)} />}
    >
      <FirstTask devices={fit} />
    </Section>
  );
}
