import { createParamDecorator, type ExecutionContext } from '@nestjs/common';
import type { ModelChoice, Role } from '#contracts';

/** A person or a program, acting in one project. */
export interface Member {
  /** The API token, or the one that stands for a person. A browser acts as the token that signed it in. */
  tokenId: string;
  name: string;
  role: Role;
  farmAdmin: boolean;
  project: { id: string; name: string };
  person?: { id: string; email: string };
}

/** A name that no person can choose for themselves, for records of who did what. */
export function signatureOf({ person, name }: Pick<Member, 'person' | 'name'>): string {
  return person?.email ?? name;
}

export interface HostCaller {
  hostTokenId: string;
  hostId: string;
  name: string;
}

/** A running attempt, which may use the model and nothing else. */
export interface AttemptCaller {
  attemptId: string;
  taskId: string;
  projectId: string;
  /** The models that its task asks for. */
  choice: ModelChoice | null;
  /** What its task is said to be waiting for. */
  reason: string | null;
}

export type Caller = Member | HostCaller | AttemptCaller;

export interface Called {
  caller?: Caller;
}

/** The caller that the route's access let in. */
export const Who = createParamDecorator(
  (_data: unknown, context: ExecutionContext) => context.switchToHttp().getRequest<Called>().caller,
);
