import { EventEmitter } from 'node:events';

export interface LogEntry {
  at: number;
  buffer: 'main' | 'system' | 'crash' | 'events';
  priority: 'V' | 'D' | 'I' | 'W' | 'E' | 'F';
  tag: string;
  pid: number;
  message: string;
}

export const SYSTEM_PID = 612;
const KEPT_ENTRIES = 1000;

/** The ring buffers behind logcat. Each has its own bound, so that chatter does not push out a crash. */
export class Log extends EventEmitter<{ entry: [LogEntry] }> {
  readonly buffers: Record<LogEntry['buffer'], LogEntry[]> = { main: [], system: [], crash: [], events: [] };

  write(
    buffer: LogEntry['buffer'],
    priority: LogEntry['priority'],
    tag: string,
    message: string,
    pid = SYSTEM_PID,
  ): void {
    const entry = { at: Date.now(), buffer, priority, tag, pid, message };
    if (this.buffers[buffer].push(entry) > KEPT_ENTRIES) this.buffers[buffer].shift();
    this.emit('entry', entry);
  }
}
