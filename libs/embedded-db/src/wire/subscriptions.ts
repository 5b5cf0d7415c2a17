const QUOTED_NAME = /"(?:[^"]|"")*"/.source;
/** Quoted names are matched too, only so that a quote or a dash inside one starts nothing. */
const COMMENT_OR_STRING = new RegExp(
  `(${QUOTED_NAME})|--.*|/\\*[^]*?\\*/|'[^']*'|(\\$[a-z_]*\\$)[^]*?\\2`,
  'gi',
);
const COMMAND = new RegExp(`(?:^|;)\\s*(un)?listen\\b\\s*(${QUOTED_NAME}|[^\\s;]+)`, 'gi');

interface Change {
  listen: boolean;
  /** Absent in `UNLISTEN *`. */
  channel?: string;
}

/**
 * The channels that one connection listens to. The session listens on behalf of all connections and cannot
 * say who asked for what, so this reads the statements themselves.
 */
export class Subscriptions {
  readonly channels = new Set<string>();
  #uncommitted: Change[] = [];

  /** Notes the LISTEN and UNLISTEN statements in SQL that has run without error. */
  note(sql: string): void {
    const bare = sql.replaceAll(COMMENT_OR_STRING, (_, quotedName?: string) => quotedName ?? ' ');
    for (const [, un, name = ''] of bare.matchAll(COMMAND)) {
      this.#uncommitted.push({ listen: un === undefined, channel: name === '*' ? undefined : unquote(name) });
    }
  }

  commit(): void {
    for (const { listen, channel } of this.#uncommitted.splice(0)) {
      if (channel === undefined) this.channels.clear();
      else if (listen) this.channels.add(channel);
      else this.channels.delete(channel);
    }
  }

  rollBack(): void {
    this.#uncommitted = [];
  }
}

function unquote(name: string): string {
  if (name.startsWith('"')) return name.slice(1, -1).replaceAll('""', '"');
  return name.replaceAll(/[A-Z]/g, (letter) => letter.toLowerCase());
}
