import { z } from 'zod';
import { Role } from './access.ts';
import { Id, label, strict, text, Time } from './primitives.ts';

export const MIN_PASSWORD = 12;
const MAX_PASSWORD = 200;

export const Email = z
  .string()
  .trim()
  .toLowerCase()
  .max(254)
  .regex(z.regexes.html5Email, 'Give an email address, such as ada@example.com');
const Password = text(MAX_PASSWORD);
const NewPassword = Password.min(MIN_PASSWORD, `Use at least ${MIN_PASSWORD} characters`);
const PersonName = label(100).trim();
const Code = label(200).describe('What follows the # in the link');

export const Person = z
  .object({
    id: Id,
    email: z.string(),
    name: z.string(),
    role: Role.nullable().describe('In this project'),
    roles: z.record(z.string(), Role).describe("By project. A project's admin sees only that one"),
    farm_admin: z.boolean(),
    password: z.boolean(),
    oidc: z.boolean(),
    may_reset: z.boolean().describe('Whether the caller may reset their password'),
    signed_in_at: Time.nullable(),
    invited_by: z
      .array(
        z.object({
          name: z.string().describe("A person's email or a token's name"),
          revoked: z.boolean().describe('That token has since been revoked, or that person removed or reset'),
        }),
      )
      .describe('Whose invitations gave them those roles'),
  })
  .meta({ id: 'Person' });
export type Person = z.infer<typeof Person>;
export const PersonList = z.object({ people: z.array(Person) });
export type PersonList = z.infer<typeof PersonList>;

export const RoleRequest = strict({ role: Role });
export type RoleRequest = z.infer<typeof RoleRequest>;
export const PersonChange = strict({ farm_admin: z.boolean() });
export type PersonChange = z.infer<typeof PersonChange>;

export const TokenFate = z.enum(['revoke', 'keep']);
export type TokenFate = z.infer<typeof TokenFate>;
export const TokenChoice = strict({
  tokens: TokenFate.optional().describe(
    'What becomes of tokens that were made with the access that ends. If there are any and this is left out, 409 has_tokens names them, and nothing changes',
  ),
});
export type TokenChoice = z.infer<typeof TokenChoice>;

export const InvitationRequest = strict({
  email: Email,
  role: Role,
  farm_admin: z.boolean().optional().describe('Only a farm admin may give this'),
});
export type InvitationRequest = z.infer<typeof InvitationRequest>;

const Invitation = z.object({
  id: Id,
  email: z.string(),
  role: Role,
  farm_admin: z.boolean(),
  created_by: z.string(),
  expires_at: Time,
});
type Invitation = z.infer<typeof Invitation>;
export const InvitationList = z.object({ invitations: z.array(Invitation) });
export type InvitationList = z.infer<typeof InvitationList>;

export const PassLink = z
  .object({
    email: z.string(),
    path: z.string().describe("Follows the farm's URL. It is shown this once, and works once"),
    url: z.string().optional().describe('Given if the farm has a public URL'),
    expires_at: Time,
  })
  .meta({ id: 'PassLink' });
export type PassLink = z.infer<typeof PassLink>;

export const PassRequest = strict({ code: Code });
export type PassRequest = z.infer<typeof PassRequest>;

/** What an invitation's or a reset's link is for. */
export const PassView = z.object({
  kind: z.enum(['invitation', 'reset']),
  email: z.string(),
  project: z.string(),
  role: Role,
  farm_admin: z.boolean(),
  known: z.boolean().describe('The email has an account, which must sign in to accept'),
});
export type PassView = z.infer<typeof PassView>;

export const InvitationAcceptance = strict({
  code: Code,
  name: PersonName.optional(),
  password: Password.describe('A new one, or that of the account which the email has'),
});
export type InvitationAcceptance = z.infer<typeof InvitationAcceptance>;

export const PasswordReset = strict({ code: Code, password: NewPassword });
export type PasswordReset = z.infer<typeof PasswordReset>;

export const PasswordSignIn = strict({ email: Email, password: Password });
export type PasswordSignIn = z.infer<typeof PasswordSignIn>;

export const PasswordChange = strict({ current: Password, password: NewPassword });
export type PasswordChange = z.infer<typeof PasswordChange>;

export const AccountChange = strict({ name: PersonName });
export type AccountChange = z.infer<typeof AccountChange>;

export const SignInWays = z.object({
  oidc: z.string().nullable().describe("The name of the farm's OpenID Connect provider"),
});
export type SignInWays = z.infer<typeof SignInWays>;

export const OidcStart = strict({
  next: text(2000).optional().describe('The page to come back to'),
  invitation: Code.optional(),
});
export type OidcStart = z.infer<typeof OidcStart>;
export const OidcLinkRequest = strict({ password: Password });
export type OidcLinkRequest = z.infer<typeof OidcLinkRequest>;
export const OidcRedirect = z.object({ url: z.string().describe('Where to send the browser') });
export type OidcRedirect = z.infer<typeof OidcRedirect>;
