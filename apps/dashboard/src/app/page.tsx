'use client';

import type { ReactNode } from 'react';
import { Shell } from '../components/shell.tsx';
import { TaskList } from '../components/task-list.tsx';

export default function Page(): ReactNode {
  return <Shell>{() => <TaskList />}</Shell>;
}
