import { createHmac, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { Injectable } from '@nestjs/common';
import type { Link, LinkRequest } from '#contracts';
import { ApiConfig } from '../config.ts';
import { ApiError } from '../http/api-error.ts';
import { FarmKey } from '../key/farm-key.ts';
import type { Member } from './caller.ts';

const USUAL_S = 3600;
const SIGNATURE_BYTES = 16;
const LINK = /^\/link\/([\w.-]+)(\/.*)$/;
/** The signature, and what it signs besides the request: when it ends in seconds, a token's id, and a project. */
const TICKET = /^([\w-]{22})\.((\d{1,12})\.([\w-]{22})\.(.+))$/;

const tickets = new WeakMap<IncomingMessage, string>();

/** The URL to route by: for a link, the one that it was made for. */
export function unwrapLink(request: IncomingMessage): string {
  const [, ticket, path] = LINK.exec(request.url ?? '') ?? [];
  if (ticket === undefined) return request.url ?? '/';
  tickets.set(request, ticket);
  return `/api/v1${path}`;
}

/** Links that stand in for a token in one request. They are signed, so nothing is stored. */
@Injectable()
export class Links {
  constructor(
    private readonly key: FarmKey,
    private readonly config: ApiConfig,
  ) {}

  make(
    { tokenId, project }: Member,
    { path: asked, method = 'GET', expires_in_s: seconds = USUAL_S }: LinkRequest,
  ): Link {
    // As a browser would spell it.
    const { pathname, search } = new URL(asked, 'http://farm');
    const ends = Math.ceil(Date.now() / 1000) + seconds;
    const claim = `${ends}.${Buffer.from(tokenId.replaceAll('-', ''), 'hex').toString('base64url')}.${project.name}`;
    const ticket = `${this.#sign(method, pathname + search, claim)}.${claim}`;
    const path = pathname.replace('/api/v1', `/link/${ticket}`) + search;
    return { path, url: publicLink(this.config, path), expires_at: new Date(ends * 1000).toISOString() };
  }

  /** Whom the request stands for, if it came by a link. */
  open(request: IncomingMessage): { tokenId: string; project: string } | undefined {
    const ticket = tickets.get(request);
    if (ticket === undefined) return undefined;
    const [, signature = '', claim, ends, by = '', project = ''] = TICKET.exec(ticket) ?? [];
    const method = request.method === 'HEAD' ? 'GET' : (request.method ?? '');
    if (
      !claim ||
      !timingSafeEqual(Buffer.from(signature), Buffer.from(this.#sign(method, request.url ?? '', claim)))
    )
      throw new ApiError(404, 'not_found', 'This is no link of this farm. Check that all of it was copied');
    if (Number(ends) * 1000 <= Date.now()) throw linkEnded('This link has expired');
    // PostgreSQL reads a UUID with no hyphens too.
    return { tokenId: Buffer.from(by, 'base64url').toString('hex'), project };
  }

  #sign(...parts: string[]): string {
    const mac = createHmac('sha256', this.key.derive('links')).update(parts.join(' ')).digest();
    return mac.toString('base64url', 0, SIGNATURE_BYTES);
  }
}

export function linkEnded(why: string): ApiError {
  return new ApiError(410, 'link_ended', `${why}. Ask for a new one`);
}

export function publicLink({ publicUrl }: ApiConfig, path: string): string | undefined {
  return publicUrl && publicUrl + path;
}
