import { Alert, List, PasswordInput, Radio, Stack, Text, TextInput } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { defaultDriver, type Device, type DriverName, SERVER_MIN_API } from '#contracts';
import { farm } from '../farm/farm.ts';
import { DialogForm } from '../kit/dialog-form.tsx';
import { defineWords, useCommonWords } from '../kit/words.ts';

const useWords = defineWords({
  pool: ['Pool', '设备池'],
  driver: ['Driver', '驱动'],
  shell: [
    'Installs nothing. It is slow, and types only ASCII.',
    '不安装任何应用。速度较慢，且只能输入 ASCII 字符。',
  ],
  server: [
    'Installs two helper apps, and is much faster. While it runs, any app on the phone and anyone on its network can watch and control the phone.',
    '安装两个辅助应用，速度快得多。运行期间，手机上的任何应用以及同一网络中的任何人都能查看并控制该手机。',
  ],
  enrol: ['Enrol', '纳管'],
  switches: ["In this phone's developer options", '请在该手机的开发者选项中'],
  on: [(name: string) => `Turn on ${name}`, (name: string) => `开启 ${name}`],
  off: [(name: string) => `Turn off ${name}`, (name: string) => `关闭 ${name}`],
  installs: [', or it blocks installs.', '，否则无法安装应用。'],
  input: [', or it blocks taps and typing.', '，否则无法点击和输入。'],
  permissions: [', or it blocks clearing data and granting permissions.', '，否则无法清除数据和授予权限。'],
  pin: ['PIN', 'PIN'],
  pinUse: [
    'The farm types it when the phone is locked and has work. Nobody can read it back. If it is wrong, it is tried only once.',
    '手机锁屏且有任务时，平台会输入该 PIN。任何人都无法读取它；如果有误，只会尝试一次。',
  ],
});

export function EnrolForm({ device }: { device: Device }): ReactNode {
  const [words, { save }] = [useWords(), useCommonWords()];
  const [pool, setPool] = useState(device.pool);
  const [driver, setDriver] = useState(device.driver ?? defaultDriver(device));
  return (
    <DialogForm
      verb={device.enrolled ? save : words.enrol}
      act={() => farm.enrol(device.id, { pool, driver })}
    >
      <TextInput label={words.pool} required value={pool} onChange={({ target }) => setPool(target.value)} />
      <Radio.Group label={words.driver} value={driver} onChange={(value) => setDriver(value as DriverName)}>
        <Stack gap="xs" mt={4}>
          <Radio value="shell" label="shell" description={words.shell} />
          {(device.api_level ?? 0) >= SERVER_MIN_API && (
            <Radio value="server" label="server" description={words.server} />
          )}
        </Stack>
      </Radio.Group>
      {device.switches.length > 0 && <Switches device={device} />}
    </DialogForm>
  );
}

/** Each in both languages, since the phone's may not be the visitor's. */
function Switches({ device }: { device: Device }): ReactNode {
  const words = useWords();
  return (
    <Alert color="yellow" title={words.switches}>
      <List size="sm">
        {device.switches.map(({ turn, en, zh, blocks }) => (
          <List.Item key={en}>{words[turn](`“${en}” / “${zh}”`) + words[blocks]}</List.Item>
        ))}
      </List>
    </Alert>
  );
}

export function PinForm({ device }: { device: Device }): ReactNode {
  const [words, { save }] = [useWords(), useCommonWords()];
  const [pin, setPin] = useState('');
  return (
    <DialogForm verb={save} act={() => farm.service.setPin(device.id, pin)}>
      <Text size="sm">{words.pinUse}</Text>
      <PasswordInput
        label={words.pin}
        data-autofocus
        required
        autoComplete="one-time-code"
        inputMode="numeric"
        maxLength={16}
        value={pin}
        onChange={({ target }) => setPin(target.value)}
      />
    </DialogForm>
  );
}
