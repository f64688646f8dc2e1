// An Area as an agro_area_t.
'use strict';
const { AREA_INSTANCES_MAX, POSITION_MAX, structs } = require('./native');
const values = require('./values');

/** @type {(area: values.Area | null | undefined, loan: import('./memory').Loan) => unknown} */
const lendArea = (area, loan) => {
  if (area === undefined || area === null) return null;
  values.options(area, ['instances', 'rectangle']);
  const block = loan.take(structs.area, 1);
  loan.fill(block, structs.area, { size: structs.area.size });
  if (area.instances !== undefined) {
    const instances = area.instances.map((instance) => values.key('an instance', instance));
    values.number('the number of instances', instances.length, 1, 1, AREA_INSTANCES_MAX);
    loan.fill(block, structs.area, { instances: loan.copy('uint64_t', instances), instance_count: instances.length });
  }
  if (area.rectangle !== undefined) {
    if (area.rectangle.length !== 4) throw new RangeError('a rectangle is [minX, minY, maxX, maxY]');
    const [min_x, min_y, max_x, max_y] =
      area.rectangle.map((edge) => values.number('an edge', edge, 100, -POSITION_MAX, POSITION_MAX));
    loan.fill(block, structs.area, { min_x, min_y, max_x, max_y, has_rectangle: true });
  }
  return block;
};

module.exports = { lendArea };
