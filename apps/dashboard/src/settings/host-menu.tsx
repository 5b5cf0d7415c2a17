import { Menu, NativeSelect } from '@mantine/core';
import { modals } from '@mantine/modals';
import { type ReactNode, useState } from 'react';
import { DEFAULT_GRACE_MINUTES, type Host, HOST_TOKEN_DAYS } from '#contracts';
import { farm } from '../farm/farm.ts';
import { askText } from '../kit/ask-text.tsx';
import { DialogForm } from '../kit/dialog-form.tsx';
import { NumberField } from '../kit/fields.tsx';
import { ActionItem, ConfirmItem } from '../kit/menu-items.tsx';
import { RowMenu } from '../kit/more-menu.tsx';
import { defineWords } from '../kit/words.ts';

const useWords = defineWords({
  drain: ['Drain', '排空'],
  draining: [
    'It finishes what it is doing, and takes no new work until it is put back in service.',
    '主机会完成当前工作，恢复使用前不再接收新任务。',
  ],
  reason: ['Reason', '原因'],
  restore: ['Put back in service', '恢复使用'],
  rotate: ['Make a new token', '生成新令牌'],
  grace: ['Its earlier tokens end', '旧令牌失效时间'],
  now: ['At once', '立即'],
  hour: ['In an hour', '一小时后'],
  day: ['In a day', '一天后'],
  days: ['Days until the token expires', '令牌有效天数'],
  never: ['Never', '永不过期'],
  revoke: ['Revoke its tokens', '吊销全部令牌'],
  revoking: [
    'It loses the farm and its queue at once. Its tasks are blocked, and tried again if their cases allow.',
    '主机将立即失去对平台和队列的访问。其上的任务记为阻塞；用例允许时会重试。',
  ],
  remove: ['Remove', '移除'],
  removing: [
    'Its tokens are revoked, and its devices leave the farm. What ran on them is kept.',
    '其令牌将被吊销，设备将退出平台。已有的运行记录会保留。',
  ],
});

export type Days = number | null;

export function DaysField({ days, onChange }: { days: Days; onChange: (days: Days) => void }): ReactNode {
  const words = useWords();
  return (
    <NumberField
      label={words.days}
      placeholder={words.never}
      min={1}
      max={3650}
      allowDecimal={false}
      hideControls
      value={days ?? undefined}
      onChange={(value) => onChange(value ?? null)}
    />
  );
}

interface Props {
  host: Host;
  onToken: (token: string) => void;
}

export function HostMenu({ host, onToken }: Props): ReactNode {
  const words = useWords();
  const { id, name, own, drained, tokens, connected } = host;
  const drain = (): void =>
    askText({
      title: `${words.drain}: ${name}`,
      hint: words.draining,
      label: words.reason,
      optional: true,
      maxLength: 500,
      verb: words.drain,
      act: (reason) => farm.service.drainHost(id, { reason: reason || undefined }),
    });
  const rotate = (): void =>
    void modals.open({
      title: `${words.rotate}: ${name}`,
      children: <RotateForm host={host} onToken={onToken} />,
    });
  return (
    <RowMenu name={name}>
      {drained ? (
        <ActionItem verb={words.restore} act={() => farm.service.restoreHost(id)} />
      ) : (
        <Menu.Item onClick={drain}>{words.drain}</Menu.Item>
      )}
      {!own && <Menu.Item onClick={rotate}>{words.rotate}</Menu.Item>}
      {!own && tokens.length > 0 && (
        <ConfirmItem
          verb={words.revoke}
          name={name}
          body={words.revoking}
          act={() => farm.service.revokeHost(id)}
        />
      )}
      {!(own && connected) && (
        <ConfirmItem
          verb={words.remove}
          name={name}
          body={words.removing}
          act={() => farm.service.removeHost(id)}
        />
      )}
    </RowMenu>
  );
}

function RotateForm({ host, onToken }: Props): ReactNode {
  const words = useWords();
  const [days, setDays] = useState<Days>(HOST_TOKEN_DAYS);
  const [grace, setGrace] = useState(DEFAULT_GRACE_MINUTES);
  const act = async (): Promise<void> =>
    onToken((await farm.service.rotateHost(host.id, { expires_in_days: days, grace_minutes: grace })).token);
  return (
    <DialogForm verb={words.rotate} act={act}>
      <DaysField days={days} onChange={setDays} />
      {host.tokens.length > 0 && (
        <NativeSelect
          label={words.grace}
          data={[
            { value: '0', label: words.now },
            { value: '60', label: words.hour },
            { value: '1440', label: words.day },
          ]}
          value={String(grace)}
          onChange={({ target }) => setGrace(Number(target.value))}
        />
      )}
    </DialogForm>
  );
}
