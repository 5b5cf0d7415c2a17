import type { IncomingMessage } from 'node:http';
import { Injectable } from '@nestjs/common';
import { DEFAULT_PROJECT, Id, PROJECT_HEADER, Role, Slug } from '#contracts';
import { Bus } from '../bus/bus.ts';
import { ApiConfig } from '../config.ts';
import { Database } from '../database/database.ts';
import { Prisma, type Token } from '../database/generated/client.ts';
import { ApiError, notFound } from '../http/api-error.ts';
import type { Access } from '../http/route.ts';
import { FarmKey } from '../key/farm-key.ts';
import type { AttemptCaller, Caller, HostCaller, Member } from './caller.ts';
import { readCookie } from './cookies.ts';
import { linkEnded, Links } from './links.ts';
import { refuseCrossSite, refuseStrangeHost } from './origins.ts';
import { requireScope } from './scopes.ts';
import { hashToken } from './token-text.ts';

const RECHECK_MS = 5000;

interface StoredToken extends Pick<
  Token,
  'id' | 'name' | 'kind' | 'role' | 'scope' | 'projectId' | 'parentId'
> {
  /** The one that was asked for if the token reaches it, and else another that it does. */
  project: (Member['project'] & { role: Role | null }) | null;
  host: { id: string; name: string } | null;
  person: { id: string; email: string; name: string; farmAdmin: boolean } | null;
}

/** The one access check, for REST, event streams and WebSockets. */
@Injectable()
export class AccessService {
  /** A stream is checked again in the project where it began, and never let in by way of another. */
  readonly #projects = new WeakMap<IncomingMessage, string>();

  constructor(
    private readonly db: Database,
    private readonly key: FarmKey,
    private readonly links: Links,
    private readonly bus: Bus,
    private readonly config: ApiConfig,
  ) {}

  check(request: IncomingMessage, access: 'host'): Promise<HostCaller>;
  /** A token's scope must open `door`. With none named, it must open WebSockets, as no scope does. */
  check(request: IncomingMessage, access: Exclude<Access, 'anyone'>, door?: string): Promise<Caller>;
  async check(
    request: IncomingMessage,
    access: Exclude<Access, 'anyone'>,
    door: string = 'WebSocket',
  ): Promise<Caller> {
    // The HTTP server's own check does not see these.
    if (request.headers.upgrade !== undefined) refuseStrangeHost(request, this.config);
    if (access === 'attempt') return this.#attempt(request);
    const link = this.links.open(request);
    const named = this.#projects.get(request) ?? link?.project ?? request.headers[PROJECT_HEADER]?.toString();
    const token = link
      ? await this.#good(Prisma.sql`t.id = ${link.tokenId}::uuid`, named)
      : await this.#authenticate(request, named);
    if (!token) throw linkEnded('The token that asked for this link is no longer good');
    if (access === 'host' && token.host)
      return { hostTokenId: token.id, hostId: token.host.id, name: token.host.name };
    if (access === 'host' || token.role === 'host') throw forbidden(access, token.role);

    const member = memberOf(token, token.role, named);
    const allowed =
      access === 'farm admin'
        ? member.farmAdmin
        : Role.options.indexOf(member.role) >= Role.options.indexOf(access);
    if (!allowed) throw forbidden(access, member.role);
    // A scope never changes, so a stream that is checked again has passed this.
    if (!this.#projects.has(request)) requireScope(token.scope, access, door);
    this.#projects.set(request, member.project.name);
    return member;
  }

  /** Calls `end` as soon as the caller of an open request loses or changes their role. Gives the way to stop watching. */
  watch(request: IncomingMessage, { tokenId, role, farmAdmin }: Member, end: () => void): () => void {
    let open = true;
    const recheck = async (): Promise<void> => {
      const holds = await (this.check(request, 'viewer') as Promise<Member>).then(
        (now) => now.role === role && now.farmAdmin === farmAdmin,
        // A database that is away has revoked nothing.
        (error: unknown) => !(error instanceof ApiError),
      );
      if (open && !holds) end();
    };
    const unsubscribe = this.bus.subscribe('access', tokenId, () => void recheck());
    // The bus may lose a message, and a token expires without one.
    const timer = setInterval(() => void recheck(), RECHECK_MS);
    return () => {
      open = false;
      clearInterval(timer);
      unsubscribe();
    };
  }

  find(text: string, project?: string): Promise<StoredToken | undefined> {
    return this.#good(Prisma.sql`t.hash = ${hashToken(text)}`, project);
  }

  /** That token, if it and the one that it came from are still good. Every request asks, so it is one query. */
  async #good(which: Prisma.Sql, project: string = DEFAULT_PROJECT): Promise<StoredToken | undefined> {
    const [token] = await this.db.$queryRaw<StoredToken[]>`
      SELECT t.id, t.name, t.kind::text, t.role::text, t.scope::text, t."projectId", t."parentId",
        (SELECT json_build_object('id', id, 'name', name) FROM "Host" WHERE id = t."hostId") AS host,
        CASE WHEN p.id IS NOT NULL THEN
          json_build_object('id', p.id, 'email', p.email, 'name', p.name, 'farmAdmin', p."farmAdmin") END AS person,
        (SELECT json_build_object('id', j.id, 'name', j.name, 'role', m.role)
          FROM "Project" j LEFT JOIN "Membership" m ON m."projectId" = j.id AND m."personId" = p.id
          WHERE m.role IS NOT NULL OR j.id = t."projectId" OR coalesce(p."farmAdmin", t."projectId" IS NULL)
          ORDER BY j.name = ${project} DESC, j.id LIMIT 1) AS project
      FROM "Token" t LEFT JOIN "Token" parent ON parent.id = t."parentId" LEFT JOIN "Person" p ON p.id = t."personId"
      WHERE ${which} AND t."revokedAt" IS NULL AND parent."revokedAt" IS NULL
        AND coalesce(least(t."expiresAt", parent."expiresAt") >= ${new Date()}, true)`;
    return token;
  }

  /** An attempt's token is derived, not stored, and is good for as long as the attempt runs. */
  async #attempt(request: IncomingMessage): Promise<AttemptCaller> {
    const given = bearerOf(request) ?? '';
    const id = Id.safeParse(given.split('.')[0]).data;
    const genuine = id !== undefined && hashToken(given) === hashToken(this.key.attemptToken(id));
    const [attempt] = genuine
      ? await this.db.$queryRaw<AttemptCaller[]>`
          SELECT a.id AS "attemptId", a."taskId", t."projectId", t."case" -> 'autopilot' AS choice, t.reason
          FROM "Attempt" a JOIN "Task" t ON t.id = a."taskId"
          WHERE a.id = ${id}::uuid AND a."finishedAt" IS NULL`
      : [];
    if (!attempt) throw new ApiError(401, 'unauthenticated', 'This needs the token of a running attempt');
    return attempt;
  }

  async #authenticate(request: IncomingMessage, named: string | undefined): Promise<StoredToken> {
    const bearer = bearerOf(request);
    const text = bearer ?? readCookie(request, 'token');
    if (text === undefined)
      throw new ApiError(401, 'unauthenticated', 'Send a token as "Authorization: Bearer TOKEN", or sign in');
    if (bearer === undefined) refuseCrossSite(request, this.config);
    const chosen = bearer === undefined ? Slug.safeParse(readCookie(request, 'project')).data : undefined;
    const token = await this.find(text, named ?? chosen);
    if (!token || token.kind === 'sign_in')
      throw new ApiError(401, 'unauthenticated', 'The token is unknown, revoked or expired');
    return token;
  }
}

export function bearerOf(request: IncomingMessage): string | undefined {
  return /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1];
}

export function noProject(): ApiError {
  return new ApiError(401, 'no_project', 'You have no role in any project. Ask an admin for an invitation');
}

export function outOfReach(project: string): ApiError {
  return new ApiError(403, 'not_a_member', `You have no role in a project "${project.slice(0, 64)}"`);
}

function memberOf(token: StoredToken, tokenRole: Role, named: string | undefined): Member {
  const { project, person } = token;
  const farmAdmin = person ? person.farmAdmin : token.projectId === null;
  if (!project) throw noProject();
  if (named !== undefined && named !== project.name) {
    if (farmAdmin) throw notFound(`project "${named.slice(0, 64)}"`);
    if (person) throw outOfReach(named);
    throw new ApiError(403, 'forbidden', `This token belongs to the project "${project.name}"`);
  }
  return {
    tokenId: token.parentId ?? token.id,
    name: (person ?? token).name,
    role: farmAdmin ? 'admin' : (project.role ?? tokenRole),
    farmAdmin,
    project: { id: project.id, name: project.name },
    person: person ? { id: person.id, email: person.email } : undefined,
  };
}

function forbidden(access: Access, role: string): ApiError {
  return new ApiError(403, 'forbidden', `This needs the role "${access}", and the token has "${role}"`);
}
