import type { IncomingMessage, ServerResponse } from 'node:http';
import type { DatabaseAddress, ModelSettings, Role } from '#contracts';

export interface S3Settings {
  endpoint: string;
  accessKey: string;
  secretKey: string;
  bucket: string;
  region?: string;
}

/** Gives a role to a newcomer whose verified email is at this domain. */
export interface AdmissionRule {
  domain: string;
  project: string;
  role: Role;
}

export interface OidcSettings {
  issuer: string;
  clientId: string;
  clientSecret?: string;
  /** What the sign-in page calls it. */
  name: string;
  admit: AdmissionRule[];
}

export interface AccessSettings {
  /** The names by which the farm is reached, besides addresses, localhost and that of its public URL. */
  allowedHosts: string[];
  /** The addresses and ranges whose X-Forwarded-For is believed. */
  trustedProxies: string[];
  /** How many requests a token or a person may make in a minute, at each replica. */
  rateLimit?: number;
  oidc?: OidcSettings;
}

/** The MCP gateway, which gets each request once its caller is known, and then calls the REST API as that caller. */
export type McpGateway = (admitted: {
  request: IncomingMessage;
  response: ServerResponse;
  body: unknown;
  query: unknown;
  farm: { url: string; token: string; project: string };
  origin: string;
  replicated: boolean;
  cancels: { send(call: string): void; listen(call: string, then: () => void): () => void };
}) => Promise<void>;

export type Log = Record<'debug' | 'info' | 'warn' | 'error', (message: string, about?: object) => void>;

/** A class, so that Nest can inject it. */
export abstract class ApiConfig {
  abstract readonly host: string;
  abstract readonly port: number;
  /** The origin at which people reach the farm, for the links in its messages. */
  abstract readonly publicUrl?: string;
  abstract readonly access?: AccessSettings;
  abstract readonly version: string;
  abstract readonly database: DatabaseAddress;
  abstract readonly migrationsDir: string;
  abstract readonly dashboardDir: string;
  abstract readonly mcp: McpGateway;
  /** Without Redis, the queue is in the database, and there can be only one replica. */
  abstract readonly redis?: { url: string; urlForHosts: string };
  abstract readonly blobs: { folder: string } | S3Settings;
  /** Encrypts secrets, and is the same on every replica. */
  abstract readonly secretKey: string;
  /** Used unless a farm admin has stored other settings. */
  abstract readonly model?: ModelSettings;
  /** Becomes a farm admin's token, if the farm is new. */
  abstract readonly firstToken?: string;
  /** Opens /metrics, and nothing else. */
  abstract readonly metricsToken?: string;
  /** Without one, Nest prints warnings and errors. */
  abstract readonly log?: Log;
}

/** The farm cannot start as it is set up. The message says what to change. */
export class SetupError extends Error {}
