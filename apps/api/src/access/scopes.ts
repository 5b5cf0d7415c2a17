import type { TokenScope } from '#contracts';
import { ApiError } from '../http/api-error.ts';
import type { Access } from '../http/route.ts';

const RUNS = [
  /^GET \/secrets$/,
  /^POST \/(?:tasks|batches|cases|builds|files|sheets|reports|links|diagnosis|model\/probe)$/,
  /^POST \/flows(?:\/preview)?$/,
  /^PUT \/builds\/by-hash\/:sha256$/,
  /^POST \/tasks\/:id\/(?:cancel|rerun)$/,
  /^POST \/batches\/(?:preview|:name\/(?:cases|start|cancel|copy))$/,
  /^POST \/(?:favourites|schedules)\/:name\/run$/,
];

/** What each scope opens besides a viewer's reads. A route that is new is in none. */
const SCOPES: Record<TokenScope, { opens: RegExp[]; is: string }> = {
  ci: { opens: RUNS, is: 'for CI: it uploads, runs and reads' },
  assistant: {
    opens: [
      ...RUNS,
      /^MCP$/,
      /^\w+ \/leases(?:\/:id(?:\/(?:screen|elements|apps|screenshot|steps|install))?)?$/,
      /^POST \/explorations\/:id\/(?:goals|guidance|pause|continue|save|reruns|batch)$/,
      /^POST \/tasks\/:id\/(?:pause|resume|release|guidance|save)$/,
      /^POST \/batches\/:name\/(?:pause|continue)$/,
      /^DELETE \/batches\/:name\/items\/:position$/,
      /^PUT \/favourites\/:name$/,
      /^POST \/repairs$/,
    ],
    // Whatever a screen says can steer an assistant.
    is: 'for an assistant: it drives, runs and reads, and neither deletes nor approves',
  },
};

/** `door` is a route, as `POST /tasks/:id/cancel`, or `MCP`, or `WebSocket`. */
export function requireScope(scope: TokenScope | null, access: Access, door: string): void {
  if (scope === null || (access === 'viewer' && door.startsWith('GET '))) return;
  const { opens, is } = SCOPES[scope];
  if (opens.some((pattern) => pattern.test(door))) return;
  throw outOfScope(`This token is ${is}`);
}

export function outOfScope(why: string): ApiError {
  return new ApiError(403, 'out_of_scope', `${why}. This needs a person, or a token of another scope`);
}
