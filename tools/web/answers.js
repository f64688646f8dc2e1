// The shapes of what `agro web` answers. Ids and instances are text, positions are hundredths, and threat is points.

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {{min_x: number, min_y: number, max_x: number, max_y: number}} Box
 */

/**
 * @typedef {object} Zone
 * @property {number} zone
 * @property {number} entities
 * @property {number} busy
 * @property {Box & {min_instance: string, max_instance: string}} bounds In whole units.
 *
 * @typedef {object} Stats
 * @property {string} world_id
 * @property {number} pid
 * @property {boolean} stepped
 * @property {number} uptime_seconds
 * @property {number} tick
 * @property {number} tick_length_ms
 * @property {{p50: number, p99: number}} tick_ms
 * @property {number} late_ticks
 * @property {number} behind_ms
 * @property {number} entities
 * @property {number} in_combat
 * @property {number} recoveries
 * @property {Zone[]} zones
 */

/**
 * @typedef {object} Survey See map.h.
 * @property {number} count
 * @property {number} refresh_ms
 * @property {string} [map]
 * @property {[string, number, number, number, number?, number?][]} [entities]
 * @property {number[]} [heights]
 * @property {[number, number, number][]} [cells]
 * @property {number} columns
 * @property {number} rows
 */

/**
 * @typedef {object} Plot Part of a map.
 * @property {string} map Its checksum.
 * @property {string} name
 * @property {boolean} flat
 * @property {Box} bounds Of the whole map.
 * @property {boolean} too_many There are then no polygons.
 * @property {number[][]} polygons Each is its island, or 0 for water; then for each corner x, y, z, and 1 if the edge
 *   from there is a wall.
 */

/**
 * @typedef {{instance: string, entities: number, players: number, in_combat: number}} Occupancy
 * @typedef {{id: string, template: string, instance: string, enemies: number, seconds?: number}} Fight
 *
 * @typedef {object} Census
 * @property {Occupancy[]} instances
 * @property {number} instance_count
 * @property {boolean} partial There may be more instances than that.
 * @property {Fight[]} largest
 * @property {Fight[]} longest
 * @property {number} refresh_ms
 */

/**
 * @typedef {{id: string, template: string, rank: string, threat: number, threat_needed: number}} Entry
 * @typedef {Point & {id: string, out_of_sight: boolean, no_path: boolean}} Barred
 * @typedef {{ability: string, pick: string, seconds: number, at?: Point}} Cast
 * @typedef {{aggro_radius: number, no_path: boolean, path: number[], route: number[]}} Plan With x, y and z of each point.
 *
 * @typedef {object} Portrait
 * @property {string} id
 * @property {string} template
 * @property {boolean} player
 * @property {string} state
 * @property {string} instance
 * @property {string} target "0" for none.
 * @property {number} time
 * @property {number} x
 * @property {number} y
 * @property {number} z
 * @property {number} home_x
 * @property {number} home_y
 * @property {number} leash_radius
 * @property {number} wander_radius
 * @property {Entry[]} hates The top of its list, and the target.
 * @property {number} longest_list The length of its own list, or of those who hold it in combat.
 * @property {string} why
 * @property {string} why_marked The same, with U+001F on both sides of each other entity's id.
 * @property {?Plan} plan
 * @property {Barred[]} barred
 * @property {?Cast} cast
 * @property {string} hindrance Such as "rooted"; "" for none.
 * @property {number} refresh_ms The least time before a newer answer.
 */

export {};
