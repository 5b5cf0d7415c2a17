import type { IncomingMessage } from 'node:http';
import { fastifyCookie } from '@fastify/cookie';
import { Injectable } from '@nestjs/common';
import { DEFAULT_PROJECT, PROJECT_HEADER, Role, Slug, Id } from '#contracts';
import { Database } from '../database/database.ts';
import type { Prisma } from '../database/generated/client.ts';
import { ApiError, notFound } from '../http/api-error.ts';
import { FarmKey } from '../secrets/farm-key.ts';
import type { Access, AttemptCaller, Caller, HostCaller, Member } from './caller.ts';
import { hashToken } from './token-text.ts';

const WITH_OWNERS = { project: true, host: true, parent: true } as const;
type StoredToken = Prisma.TokenGetPayload<{ include: typeof WITH_OWNERS }>;

/** Cookies know nothing of ports, and two farms on one machine must not share theirs. */
export function cookieName(request: IncomingMessage): string {
  return `tapfarm_${/:(\d+)$/.exec(request.headers.host ?? '')?.[1] ?? 'token'}`;
}

export function cookieOf(request: IncomingMessage): string | undefined {
  return fastifyCookie.parse(request.headers.cookie ?? '')[cookieName(request)];
}

/** The one access check, for REST, event streams and the device agents' WebSocket. */
@Injectable()
export class AccessService {
  constructor(
    private readonly db: Database,
    private readonly key: FarmKey,
  ) {}

  check(request: IncomingMessage, access: 'host'): Promise<HostCaller>;
  check(request: IncomingMessage, access: Exclude<Access, 'anyone'>): Promise<Caller>;
  async check(request: IncomingMessage, access: Exclude<Access, 'anyone'>): Promise<Caller> {
    if (access === 'attempt') return this.#attempt(request);
    const token = await this.#authenticate(request);
    if (access === 'host' && token.host) return { hostId: token.host.id, name: token.host.name };
    if (access === 'host' || token.role === 'host') throw forbidden(access, token.role);

    const farmAdmin = token.project === null;
    const allowed =
      access === 'farm admin' ? farmAdmin : Role.options.indexOf(token.role) >= Role.options.indexOf(access);
    if (!allowed) throw forbidden(access, token.role);
    const project = await this.#projectFor(request, token);
    return { tokenId: token.parentId ?? token.id, name: token.name, role: token.role, farmAdmin, project };
  }

  /** The token with this text, if it and the one that it came from are still good. */
  async find(text: string): Promise<StoredToken | undefined> {
    const token = await this.db.token.findUnique({ where: { hash: hashToken(text) }, include: WITH_OWNERS });
    const now = new Date();
    const good = [token, token?.parent].every(
      (each) => !each?.revokedAt && !(each?.expiresAt && each.expiresAt < now),
    );
    return token && good ? token : undefined;
  }

  /** An attempt's token is derived, not stored, and is good for as long as the attempt runs. */
  async #attempt(request: IncomingMessage): Promise<AttemptCaller> {
    const given = bearerOf(request) ?? '';
    const id = Id.safeParse(given.split('.')[0]).data;
    const genuine = id !== undefined && hashToken(given) === hashToken(this.key.attemptToken(id));
    const attempt =
      genuine &&
      (await this.db.attempt.findUnique({
        where: { id, finishedAt: null },
        select: { id: true, task: { select: { id: true, projectId: true } } },
      }));
    if (!attempt) throw new ApiError(401, 'unauthenticated', 'This needs the token of a running attempt');
    return { attemptId: attempt.id, taskId: attempt.task.id, projectId: attempt.task.projectId };
  }

  async #authenticate(request: IncomingMessage): Promise<StoredToken> {
    const bearer = bearerOf(request);
    const text = bearer ?? cookieOf(request);
    if (text === undefined)
      throw new ApiError(401, 'unauthenticated', 'Send a token as "Authorization: Bearer TOKEN", or sign in');
    if (bearer === undefined) refuseCrossSite(request);
    const token = await this.find(text);
    if (!token || token.kind === 'sign_in')
      throw new ApiError(401, 'unauthenticated', 'The token is unknown, revoked or expired');
    return token;
  }

  async #projectFor(request: IncomingMessage, token: StoredToken): Promise<Member['project']> {
    const named = request.headers[PROJECT_HEADER]?.toString();
    if (token.project) {
      if (named === undefined || named === token.project.name) return token.project;
      throw new ApiError(403, 'forbidden', `This token belongs to the project "${token.project.name}"`);
    }
    const name = named ?? DEFAULT_PROJECT;
    const project = Slug.safeParse(name).success && (await this.db.project.findUnique({ where: { name } }));
    if (!project) throw notFound(`project "${name.slice(0, 64)}"`);
    return project;
  }
}

function bearerOf(request: IncomingMessage): string | undefined {
  return /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1];
}

/** SameSite alone would let in a page from another port of the same machine. */
function refuseCrossSite({ method, headers }: IncomingMessage): void {
  if (method === 'GET' || method === 'HEAD') return;
  if (headers['sec-fetch-site'] === 'same-origin' || URL.parse(headers.origin ?? '')?.host === headers.host)
    return;
  throw new ApiError(
    403,
    'cross_site',
    "A signed-in browser may make changes only from the farm's own pages",
  );
}

function forbidden(access: Access, role: string): ApiError {
  return new ApiError(403, 'forbidden', `This needs the role "${access}", and the token has "${role}"`);
}
