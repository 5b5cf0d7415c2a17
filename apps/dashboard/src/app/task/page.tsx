'use client';

import type { ReactNode } from 'react';
import { Shell } from '../../components/shell.tsx';
import { TaskView } from '../../components/task-view.tsx';

export default function Page(): ReactNode {
  return <Shell>{(me) => <TaskView me={me} />}</Shell>;
}
