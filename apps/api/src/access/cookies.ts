import type { IncomingMessage } from 'node:http';
import { fastifyCookie } from '@fastify/cookie';
import type { FastifyReply } from 'fastify';
import { DAY_MS } from '#contracts';

const YEAR_MS = 365 * DAY_MS;

/** The sign-in; the chosen project; the mark of a browser that has signed in before; an OIDC sign-in under way. */
type Cookie = 'token' | 'project' | 'known' | 'oidc';

/** Cookies know nothing of ports, and two farms on one machine must not share theirs. */
function nameOf({ headers }: IncomingMessage, cookie: Cookie): string {
  return ['tapfarm', /:(\d+)$/.exec(headers.host ?? '')?.[1], cookie].filter(Boolean).join('_');
}

export function readCookie(request: IncomingMessage, cookie: Cookie): string | undefined {
  return fastifyCookie.parse(request.headers.cookie ?? '')[nameOf(request, cookie)];
}

/** Behind a TLS front, only the browser knows that it came by HTTPS. So `origin` is by default the one that it names. */
export function setCookie(
  reply: FastifyReply,
  cookie: Cookie,
  value: string,
  { ms = YEAR_MS, origin = reply.request.headers.origin }: { ms?: number; origin?: string } = {},
): void {
  reply.setCookie(nameOf(reply.request.raw, cookie), value, {
    path: '/api',
    httpOnly: true,
    // The way back from a provider starts on another site.
    sameSite: cookie === 'oidc' ? 'lax' : 'strict',
    secure: origin?.startsWith('https:') === true,
    maxAge: ms / 1000,
  });
}

export function clearCookie(reply: FastifyReply, cookie: Cookie): void {
  reply.clearCookie(nameOf(reply.request.raw, cookie), { path: '/api' });
}
