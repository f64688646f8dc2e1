// What goes wrong beyond a bad argument, which is a TypeError or a RangeError.
'use strict';

class AgroError extends Error {
  /**
   * @param {string} message
   * @param {string} code a Status, the Reason of a refusal, 'lost', 'unknown', 'timeout' or 'closed'
   */
  constructor(message, code) {
    super(message);
    this.name = 'AgroError';
    this.code = code;
  }
}

module.exports = { AgroError };
