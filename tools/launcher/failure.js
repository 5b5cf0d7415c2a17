/** A failure that the user can act on, shown without a stack. */
export class LaunchError extends Error {
  /**
   * @param {string} message
   * @param {number} [exitCode]
   */
  constructor(message, exitCode = 1) {
    super(message);
    this.exitCode = exitCode;
  }
}

/**
 * @param {unknown} error
 * @returns {void}
 */
export function reportFailure(error) {
  if (!(error instanceof LaunchError)) throw error;
  console.error(`tapfarm: ${error.message}`);
  process.exitCode = error.exitCode;
}
