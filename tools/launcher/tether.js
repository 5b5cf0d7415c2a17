/** Set by the relay on the one process that it starts. */
export const TETHER_VARIABLE = 'TAPFARM_TETHERED';

/**
 * Makes this process share the fate of the relay that started it, if one did. A relay passes on every
 * signal that it can catch, so a closed channel means that it was killed outright.
 * @returns {void}
 */
export function holdTether() {
  if (process.env[TETHER_VARIABLE] === undefined) return;
  delete process.env[TETHER_VARIABLE];

  const die = () => process.kill(process.pid, 'SIGKILL');
  if (!process.connected) die();
  process.once('disconnect', die);
  // Listening made the channel keep the process alive; a finished command must still end.
  process.channel?.unref();
}
