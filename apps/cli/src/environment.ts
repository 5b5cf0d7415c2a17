/** The variables that are no option's and no model setting's, by who reads them. The manual is written from this. */
export const ENVIRONMENT = {
  commands: {
    TAPFARM_URL: 'The farm. By default, the one that you started on this machine',
    TAPFARM_TOKEN:
      "A token for that farm; for a device agent, its host's. A new farm takes it as its first admin token, of at least 20 characters unless it listens on loopback only",
    TAPFARM_PROJECT: 'The project that a farm admin acts in',
    TAPFARM_MAIN_BRANCH: "The repository's default branch, where CI and git do not say",
    TAPFARM_SECRETS_NAME: 'With --local, the value of the secret NAME',
  },
  stores: {
    DATABASE_URL: 'PostgreSQL 13 or later',
    REDIS_URL:
      'Redis 7 or later, with maxmemory-policy noeviction. Its user needs the ACL command, to make a user for each host',
    TAPFARM_HOSTS_REDIS_URL:
      'Where hosts reach that Redis, if not at the same address. Across a network, use rediss://',
    S3_ENDPOINT: 'The blob store',
    S3_ACCESS_KEY: 'Needed with S3_ENDPOINT',
    S3_SECRET_KEY: 'Needed with S3_ENDPOINT',
    S3_BUCKET: 'Its bucket; tapfarm by default',
    S3_REGION: "That bucket's region",
    TAPFARM_SECRET_KEY:
      "At least 32 random characters. It encrypts secrets, and a database opens only with its own key. By default, the data folder's secret-key",
  },
  network: {
    TAPFARM_PUBLIC_URL:
      "Where people reach the farm, with no path. Links in notifications, invitations, results, answers at /mcp and the command line's output start with it",
    TAPFARM_ALLOWED_HOSTS:
      'More names that the farm answers to, such as farm.lan,*.lab.example.com. * allows any',
    TAPFARM_TRUSTED_PROXIES:
      'Addresses or ranges whose X-Forwarded-For is believed, such as 127.0.0.1,10.0.0.0/8. None by default',
    TAPFARM_RATE_LIMIT: 'The requests that one token or person may make in a minute; 60,000 by default',
  },
  'sign-on': {
    TAPFARM_OIDC_ISSUER: "The provider's issuer. HTTPS, unless it is on loopback",
    TAPFARM_OIDC_CLIENT_ID: "The farm's client",
    TAPFARM_OIDC_CLIENT_SECRET: 'Its secret. A public client has none',
    TAPFARM_OIDC_NAME: "What the sign-in button calls the provider; by default, the issuer's host",
    TAPFARM_OIDC_ADMIT:
      'Rules for newcomers, as DOMAIN=PROJECT:ROLE with commas between, such as example.com=default:viewer',
  },
  monitoring: {
    TAPFARM_LOG_FORMAT: 'json or text. By default text on a terminal or with --demo, and json anywhere else',
    TAPFARM_LOG_LEVEL:
      'error; warn, the default for text; info, the default for json, with each attempt, verdict and 5xx answer; or debug, with every request',
    TAPFARM_METRICS_TOKEN: 'Opens /metrics, and nothing else. At least 20 random characters',
  },
  devices: {
    ANDROID_ADB_SERVER_PORT: "The adb server's port; 5037 by default",
    ANDROID_HOME: 'The Android SDK, whose adb is started if the PATH has none',
    ANDROID_SDK_ROOT: 'The same, under its older name',
    TAPFARM_ADB_CONNECT: 'Devices to keep connected over TCP, with commas between, unless --connect is given',
  },
} as const;

type Groups = typeof ENVIRONMENT;
export type VariableName = { [Group in keyof Groups]: keyof Groups[Group] }[keyof Groups];

/** An empty variable counts as unset. */
export function variable(name: VariableName): string | undefined {
  return process.env[name] || undefined;
}
