import { Body, Controller, Get, Post, Req, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Identity, SignInLink, SignInRequest } from '#contracts';
import { Route } from '../http/route.ts';
import { cookieName, cookieOf } from './access.service.ts';
import { type Member, Who } from './caller.ts';
import { BROWSER_MS, SignInService } from './sign-in.service.ts';

@Controller()
export class SignInController {
  constructor(private readonly signIns: SignInService) {}

  @Get('me')
  @Route('viewer', 'Who the caller is', Identity)
  me(@Who() { name, role, project, farmAdmin }: Member): Identity {
    return { name, role, project: project.name, farm_admin: farmAdmin };
  }

  @Post('sign-in-links')
  @Route('viewer', 'Make a link that signs one browser in as the caller', SignInLink, 201)
  link(@Who() member: Member): Promise<SignInLink> {
    return this.signIns.link(member);
  }

  @Post('sign-in')
  @Route('anyone', "Exchange a link's code or a token for a cookie", 204)
  async signIn(
    @Body({ schema: SignInRequest }) { code }: SignInRequest,
    @Req() request: FastifyRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<void> {
    const { token } = await this.signIns.signIn(code);
    reply.setCookie(cookieName(request.raw), token, {
      path: '/api',
      httpOnly: true,
      sameSite: 'strict',
      // Behind a TLS front, only the browser knows that it came by HTTPS.
      secure: request.headers.origin?.startsWith('https:') === true,
      maxAge: BROWSER_MS / 1000,
    });
  }

  @Post('sign-out')
  @Route('viewer', "End this browser's sign-in", 204)
  async signOut(
    @Req() request: FastifyRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<void> {
    await this.signIns.signOut(cookieOf(request.raw) ?? '');
    reply.clearCookie(cookieName(request.raw), { path: '/api' });
  }
}
