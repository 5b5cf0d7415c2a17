'use client';

import type { ReactNode } from 'react';
import { DeviceList } from '../../components/device-list.tsx';
import { Shell } from '../../components/shell.tsx';

export default function Page(): ReactNode {
  return <Shell>{(me) => <DeviceList me={me} />}</Shell>;
}
