// Reads libagro's memory, and lends it ours. koffi gives a 64-bit number as a bigint only if it must.
'use strict';
const koffi = require('koffi');

/** @type {(pointer: unknown, type: any) => any} */
const read = (pointer, type) => koffi.decode(pointer, type);

/** @type {(pointer: unknown, type: any, count: number) => any[]} */
const array = (pointer, type, count) => (count ? Array.from(koffi.decode(pointer, type, count)) : []);

/** @type {(pointer: unknown, type: any, count: number) => any[]} */
const pointedTo = (pointer, type, count) => array(pointer, 'void *', count).map((one) => read(one, type));

/** @type {(world: any, index: number) => string} */
const ability = (world, index) =>
  (index < world.ability_count ? koffi.decode(world.abilities, index * koffi.sizeof('str'), 'str') : 'unknown');

/** Zeroed memory that does not move, for structs that point to others. */
class Loan {
  constructor() {
    /** @type {unknown[]} */
    this.blocks = [];
  }

  /** @type {(type: any, count: number) => unknown} */
  take(type, count) {
    const block = koffi.alloc(type, count);
    this.blocks.push(block);
    return block;
  }

  /** @type {(type: any, items: ArrayLike<unknown>) => unknown} */
  copy(type, items) {
    const block = this.take(type, items.length);
    koffi.encode(block, type, items, items.length);
    return block;
  }

  /**
   * Sets members of a struct. A string is copied, and undefined leaves the member as it is.
   * @type {(block: unknown, struct: any, members: Record<string, unknown>) => void}
   */
  fill(block, struct, members) {
    for (const [name, value] of Object.entries(members)) {
      const { offset, type } = struct.members[name];
      if (typeof value === 'string') {
        koffi.encode(block, offset, 'void *', this.copy('uint8_t', Buffer.from(`${value}\0`)));
      } else if (value !== undefined) {
        koffi.encode(block, offset, type, value);
      }
    }
  }

  free() {
    this.blocks.splice(0).forEach((block) => koffi.free(block));
  }
}

module.exports = { read, array, pointedTo, ability, Loan };
