import type { Task } from '../task.ts';
import { bankTasks } from './bank.ts';
import { householdTasks } from './household.ts';
import { settingsTasks } from './settings.ts';
import { shopTasks } from './shop.ts';
import { takeawayTasks } from './takeaway.ts';
import { trapTasks } from './traps.ts';

export const TASKS: Task[] = [
  ...settingsTasks,
  ...shopTasks,
  ...householdTasks,
  ...bankTasks,
  ...takeawayTasks,
  ...trapTasks,
];
