export { type AgentConfig, DeviceAgent } from './device-agent.ts';
export type { DeviceSource } from './roster.ts';
