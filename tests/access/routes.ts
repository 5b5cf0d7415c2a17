// Who may use each way into the farm, written apart from the code. One that is not here fails the walk.

/** By the least role, and then the scopes that have it too. A * stands for a part of the path that varies. */
const ROUTES: Record<string, string[]> = {
  anyone: [
    'GET /sign-in(/oidc/callback)?',
    'POST /sign-in(/(oidc|password|pass|invitation|reset))?',
    'POST /sign-out',
  ],
  'viewer ci assistant': [
    'GET /(me|events|devices|hosts|pools|plugins|queue|inbox|defaults|cron|leases|channels|case-index)',
    'GET /(builds|deliveries|favourites|patches)(/*)?',
    'GET /(evidence|files)/*',
    'GET /model(/budget)?',
    'GET /tasks(/*(/(trace|model-calls))?)?',
    'GET /attempts/*/(logcat|video)',
    'GET /batches(/*(/(items|grid))?)?',
    'GET /cases(/*(/(versions|export))?)?',
    'GET /explorations(/*(/(entries|preview))?)?',
    'GET /history/(trend|causes|flaky)',
    'GET /reports(/*(/file)?)?',
    'GET /schedules(/*(/firings)?)?',
    'GET /sheets/(template|export|*)',
    'POST /(links|reports|diagnosis)',
  ],
  viewer: ['POST /sign-in-links', 'PATCH /me', 'PUT /me/(project|password)', 'POST /me/oidc'],
  'tester ci assistant': [
    'GET /secrets',
    'POST /(tasks|batches|cases|builds|files|sheets|model/probe)',
    'POST /flows(/preview)?',
    'PUT /builds/by-hash/*',
    'POST /tasks/*/(cancel|rerun)',
    'POST /batches/(preview|*/(cases|start|cancel|copy))',
    'POST /(favourites|schedules)/*/run',
  ],
  'tester assistant': [
    'POST /leases(/*/(steps|install))?',
    'GET /leases/*/(screen|elements|apps|screenshot)',
    'DELETE /leases/*',
    'POST /explorations/*/(goals|guidance|pause|continue|save|reruns|batch)',
    'POST /tasks/*/(pause|resume|release|guidance|save)',
    'POST /batches/*/(pause|continue)',
    'DELETE /batches/*/items/*',
    'PUT /favourites/*',
    'POST /repairs',
  ],
  tester: [
    'DELETE /(tasks|batches|explorations|favourites|reports|schedules)/*',
    'POST /tasks/*/review',
    'PATCH /cases(/*)?',
    'POST /cases/*/(approve|forget|restore)',
    '(PUT|DELETE) /cases/*/quarantine',
    'POST /patches/*/(prove|accept|reject|reopen)',
    'POST /schedules(/*/(pause|resume))?',
    'PATCH /schedules/*',
  ],
  admin: [
    'GET /(audit|people)',
    '(GET|POST) /(tokens|invitations)',
    'DELETE /(tokens|invitations)/*',
    '(PUT|DELETE) /(secrets/*|people/*/role)',
    'POST /people/*/reset',
    'PATCH /defaults',
    'POST /channels(/*/test)?',
    '(PATCH|DELETE) /channels/*',
    'POST /deliveries/*/resend',
    '(GET|PUT|DELETE) /retention',
    'GET /retention/(preview|space)',
    'POST /retention/run',
  ],
  'farm-admin': [
    '(GET|POST) /projects',
    'PATCH /projects/*',
    '(PATCH|DELETE) /people/*',
    '(PUT|PATCH|DELETE) /model',
    'PUT /pools/*',
    'POST /hosts(/*/(rotate|revoke|drain|restore))?',
    'DELETE /hosts/*',
    '(PUT|DELETE) /devices/*/(enrolment|pin)',
    'POST /devices/*/(drain|quarantine|restore|shakedown)',
  ],
  host: [
    'POST /agent/attempts/*/(claim|begin|steps|finish|install|steering|recordings/*)',
    'GET /agent/attempts/*/build/*',
    'POST /agent/leases/*/files',
    'POST /agent/devices/(pin(/return)?|quarantine|restore)',
    'GET /agent/leases/*/(files/*|builds/*/*)',
  ],
  attempt: ['POST /relay'],
};

export const WEBSOCKETS: Record<string, string> = { '/api/v1/live': 'viewer', '/api/v1/agent/link': 'host' };

/** What is served beside the REST API, each with the method that it takes. */
export const OTHER_PATHS: Record<string, [method: string, rule: string]> = {
  '/*': ['GET', 'anyone'],
  '/healthz': ['GET', 'anyone'],
  '/readyz': ['GET', 'anyone'],
  '/metrics': ['GET', 'farm-admin'],
  '/api/openapi.json': ['GET', 'anyone'],
  '/api/flow.schema.json': ['GET', 'anyone'],
  '/mcp': ['POST', 'viewer assistant'],
};

const LADDER = ['viewer', 'tester', 'admin', 'farm-admin'];

/** For a route as `POST /tasks/{id}/cancel`. */
export function ruleOf(route: string) {
  const plain = route.replace(/\{\w+\}/g, '*');
  const fits = (pattern: string) => new RegExp(`^${pattern.replaceAll('*', '\\*')}$`).test(plain);
  return Object.keys(ROUTES).find((rule) => ROUTES[rule]!.some(fits));
}

/** A caller is a role, or a role and a scope. */
export function allows(rule: string, caller: string) {
  const [[least = '', ...scopes], [role = '', scope]] = [rule.split(' '), caller.split(' ')];
  if (!LADDER.includes(least)) return least === 'anyone' || least === role;
  return LADDER.indexOf(role) >= LADDER.indexOf(least) && (scope === undefined || scopes.includes(scope));
}

export async function readDocument(url: string) {
  const document = await (await fetch(`${url}/api/openapi.json`)).json();
  return {
    routes: Object.entries<object>(document.paths).flatMap(([path, methods]) =>
      Object.keys(methods).map((method) => `${method.toUpperCase()} ${path.replace('/api/v1', '')}`),
    ),
    webSockets: document['x-websockets'] as string[],
    otherPaths: document['x-other-paths'] as string[],
  };
}

/** Gives the status, the error's code, and the whole of any body that ends. */
export async function ask(url: string, method: string, token: string, body?: object | Blob) {
  const json = body !== undefined && !(body instanceof Blob);
  const response = await fetch(url, {
    method,
    headers: {
      ...(token && { authorization: `Bearer ${token}` }),
      ...(json && { 'content-type': 'application/json' }),
    },
    body: json ? JSON.stringify(body) : body,
    redirect: 'manual',
  });
  const endless = response.headers.get('content-type') === 'text/event-stream';
  const text = endless ? ((await response.body?.cancel()) ?? '') : await response.text();
  return { status: response.status, text };
}
