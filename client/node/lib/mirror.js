// The library's copy of each entity. Each look-up gives a new object, which does not change later.
'use strict';
const memory = require('./memory');
const { structs } = require('./native');
const types = require('./types');
const values = require('./values');

class Mirror {
  /** @param {import('./link').Link} link */
  constructor(link) {
    /** @private */
    this._link = link;
  }

  /**
   * @param {bigint | number} id
   * @returns {types.Mirrored | undefined}
   */
  get(id) {
    const pointer = this._link.library.agro_mirror_find(this._link.handle, values.key('id', id));
    return pointer ? types.readMirrored(memory.read(pointer, structs.mirrored), null) : undefined;
  }

  /** @returns {types.Mirrored[]} in no fixed order */
  all() {
    const { library, handle } = this._link;
    return Array.from({ length: this.size }, (_, index) =>
      types.readMirrored(memory.read(library.agro_mirror_at(handle, index), structs.mirrored), null));
  }

  /** @returns {number} */
  get size() {
    return this._link.library.agro_mirror_count(this._link.handle);
  }

  /** @returns {boolean} whether it waits for no dump */
  get isCurrent() {
    return this._link.library.agro_mirror_is_current(this._link.handle);
  }
}

module.exports = { Mirror };
