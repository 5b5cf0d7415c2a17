import { Anchor, Badge, Button, NativeSelect, NumberInput, Text } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { Send } from 'lucide-react';
import { parseAsInteger, parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { type Channel, type Delivery, DeliveryStatus, type Notice } from '#contracts';
import { farm } from '../../farm/farm.ts';
import { useMay } from '../../farm/me.ts';
import { Link } from '../../kit/link.tsx';
import { links } from '../../kit/links.ts';
import { PagedTable } from '../../kit/loaded-table.tsx';
import { Empty } from '../../kit/loaded.tsx';
import { Section } from '../../kit/page.tsx';
import { When } from '../../kit/time.tsx';
import { useAction } from '../../kit/use-action.tsx';
import { usePaged } from '../../kit/use-paged.ts';
import { useWords } from './words.ts';

const COLOURS = { pending: 'gray', delivered: 'green', failed: 'red' };
const FILTER = {
  batch: parseAsInteger,
  channel: parseAsString,
  status: parseAsStringLiteral(DeliveryStatus.options),
};
/** No event tells of a delivery. */
const POLL_MS = 3000;

function Message({ notice }: { notice: Notice }): ReactNode {
  const words = useWords();
  if (notice.type === 'channel.test') return words.testMessage;
  if (notice.type === 'schedule.not_run') return words.notRun(notice.data.schedule);
  const { id, number, name } = notice.data.batch;
  return (
    <Anchor component={Link} href={links.batch(id)} inherit>
      {words.batch(number, name)}
    </Anchor>
  );
}

export function Deliveries({ channels }: { channels: Channel[] }): ReactNode {
  const [words, mayResend] = [useWords(), useMay('admin')];
  const [filter, setFilter] = useQueryStates(FILTER);
  const [channel, status] = [
    channels.find(({ name }) => name === filter.channel)?.name,
    filter.status ?? undefined,
  ];
  const [batch] = useDebouncedValue(filter.batch?.toString(), 250);
  const paged = usePaged(
    ['deliveries', batch, channel, status],
    async (before) => {
      const { deliveries, next_before: next } = await farm.notifications.deliveries({
        batch,
        channel,
        status,
        before,
        limit: 20,
      });
      return [deliveries, next];
    },
    () => POLL_MS,
  );
  const resend = useAction((id: string) => farm.notifications.resend(id));
  const again = (delivery: Delivery): ReactNode =>
    delivery.status !== 'pending' && (
      <Button
        size="compact-xs"
        variant="subtle"
        loading={resend.isPending && resend.variables === delivery.id}
        onClick={() => resend.mutate(delivery.id)}
      >
        {words.resend}
      </Button>
    );
  const choose = (
    key: 'channel' | 'status',
    chosen: string | undefined,
    options: { value: string; label: string }[],
  ): ReactNode => (
    <NativeSelect
      size="xs"
      maw={160}
      aria-label={words[key]}
      data={[{ value: '', label: `${words[key]}: ${words.all}` }, ...options]}
      value={chosen ?? ''}
      onChange={({ target }) => void setFilter({ [key]: target.value || null })}
    />
  );
  return (
    <Section
      title={words.deliveries}
      actions={
        <>
          <NumberInput
            size="xs"
            w={110}
            aria-label={words.ofBatch}
            prefix={`${words.ofBatch}: `}
            placeholder={`${words.ofBatch}: ${words.all}`}
            hideControls
            allowDecimal={false}
            allowNegative={false}
            value={filter.batch ?? ''}
            onChange={(typed) => void setFilter({ batch: Number(typed) || null })}
          />
          {choose(
            'channel',
            channel,
            channels.map(({ name }) => ({ value: name, label: name })),
          )}
          {choose(
            'status',
            status,
            DeliveryStatus.options.map((value) => ({ value, label: words[value] })),
          )}
        </>
      }
    >
      <PagedTable
        bare
        paged={paged}
        label={words.deliveries}
        rowKey={({ id }) => id}
        empty={<Empty icon={Send} title={words.noDeliveries} />}
        columns={[
          {
            header: words.status,
            tight: true,
            cell: (delivery) => <Badge color={COLOURS[delivery.status]}>{words[delivery.status]}</Badge>,
          },
          {
            header: words.message,
            cell: ({ notice, reason, next_try_at: next, tries }) => (
              <>
                <Message notice={notice} />
                {reason && (
                  <Text size="xs" c="dimmed">
                    {reason}
                  </Text>
                )}
                {next && tries > 0 && (
                  <Text size="xs" c="dimmed">
                    {words.next} <When at={next} />
                  </Text>
                )}
              </>
            ),
          },
          { header: words.channel, from: 'sm', cell: (delivery) => delivery.channel },
          { header: words.tries, from: 'md', tight: true, align: 'right', cell: ({ tries }) => tries },
          { header: words.when, from: 'sm', tight: true, cell: ({ created_at: at }) => <When at={at} /> },
        ]}
        actions={mayResend && again}
      />
    </Section>
  );
}
