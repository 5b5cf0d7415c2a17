import { Body, Controller, Get, Post, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { DAY_MS, OidcRedirect, OidcStart, SignInWays } from '#contracts';
import { note } from '../access/audit-note.ts';
import { ApiConfig } from '../config.ts';
import { Database, transition } from '../database/database.ts';
import { ApiError } from '../http/api-error.ts';
import { asApiError } from '../http/error.filter.ts';
import { Route } from '../http/route.ts';
import { admit } from './oidc-admission.ts';
import { OidcProvider } from './oidc-provider.ts';
import { Sessions } from './sessions.ts';

/** The farm does not hear when the provider shuts someone out, so it asks again this often. */
const SIGNED_IN_MS = DAY_MS;

/** A path on the farm, whatever was asked for. */
function ownPath(next: string = '/'): string {
  const url = URL.parse(next, 'http://farm');
  return url?.origin === 'http://farm' ? url.pathname.replace(/^\/+/, '/') + url.search : '/';
}

@Controller('sign-in')
export class OidcController {
  constructor(
    private readonly db: Database,
    private readonly config: ApiConfig,
    private readonly provider: OidcProvider,
    private readonly sessions: Sessions,
  ) {}

  @Get()
  @Route('anyone', 'Say how people can sign in, besides by password', SignInWays)
  ways(): SignInWays {
    return { oidc: this.config.access?.oidc?.name ?? null };
  }

  @Post('oidc')
  @Route('anyone', 'Begin to sign in by OpenID Connect', OidcRedirect)
  begin(
    @Body({ schema: OidcStart }) start: OidcStart,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<OidcRedirect> {
    return this.provider.begin(reply, start);
  }

  @Get('oidc/callback')
  @Route(
    'anyone',
    'Where the provider sends the browser back to. It leads on to the dashboard',
    undefined,
    303,
  )
  async finish(@Res({ passthrough: true }) reply: FastifyReply): Promise<void> {
    const { request } = reply;
    const flow = this.provider.take(reply);
    const next = ownPath(flow?.next);
    try {
      if (!flow) throw new ApiError(401, 'oidc_expired', 'This browser began no sign-in, or too long ago');
      const vouched = await this.provider.finish(request.url, flow);
      note(request, { target: vouched.verifiedEmail, details: { identity: vouched.identity.slice(0, 400) } });
      const rules = this.config.access?.oidc?.admit ?? [];
      const { person, project } = await transition(this.db, (tx) => admit(tx, vouched, flow, rules));
      await this.sessions.start(reply, person, { project, ms: SIGNED_IN_MS, origin: this.config.publicUrl });
      reply.header('location', next);
    } catch (error) {
      const { code } = asApiError(error);
      note(request, { refusal: code });
      reply.header('location', `/sign-in/?${new URLSearchParams({ refused: code, next }).toString()}`);
    }
  }
}
