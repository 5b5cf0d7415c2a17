import type { AddressInfo } from 'node:net';
import type { FastifyInstance } from 'fastify';
import { type AccessService, bearerOf } from '../access/access.service.ts';
import type { Member } from '../access/caller.ts';
import type { Rates } from '../access/rates.ts';
import type { Bus } from '../bus/bus.ts';
import type { McpGateway } from '../config.ts';
import { ApiError } from '../http/api-error.ts';
import { ownUrl } from '../http/own-url.ts';

export function mountMcp(
  fastify: FastifyInstance,
  access: AccessService,
  rates: Rates,
  bus: Bus,
  config: { publicUrl?: string; redis?: object; mcp: McpGateway },
): void {
  const cancels = {
    send: (call: string): void => bus.publish('cancel', call, 'cancelled'),
    listen: (call: string, then: () => void): (() => void) => bus.subscribe('cancel', call, then),
  };
  fastify.all('/mcp', async (call, reply) => {
    const { raw: request, body, query, headers } = call;
    if (headers.origin !== undefined && URL.parse(headers.origin)?.host !== headers.host)
      throw new ApiError(403, 'cross_site', "A page from elsewhere cannot use the farm's MCP gateway");
    // A cookie will not do, so a browser lends a page nothing here, whatever name it came by.
    const token = bearerOf(request);
    reply.header('www-authenticate', 'Bearer realm="tapfarm"');
    if (token === undefined)
      throw new ApiError(401, 'unauthenticated', 'Send a token as "Authorization: Bearer TOKEN"');
    const caller = (await access.check(request, 'viewer', 'MCP')) as Member;
    await rates.count(Object.assign(call, { caller }));

    reply.hijack();
    if (request.socket.destroyed) return;
    reply.raw.once(
      'close',
      access.watch(request, caller, () => reply.raw.destroy()),
    );
    const farm = {
      url: ownUrl(fastify.server.address() as AddressInfo),
      token,
      project: caller.project.name,
    };
    const origin = config.publicUrl ?? `http://${headers.host}`;
    await config.mcp({
      request,
      response: reply.raw,
      body,
      query,
      farm,
      origin,
      replicated: config.redis !== undefined,
      cancels,
    });
  });
}
