// A plane holds one bit for each cell, in row order, 32 to a word, most significant first.
// Bits past the last cell are 0. "Packed" is the replay's form: bytes of 1 or 4 bits a cell.

/** Each byte's bits, moved to the low bit of eight nibbles. */
const SPREAD = Int32Array.from({ length: 256 }, (_, byte) => parseInt(byte.toString(2), 16));

export const blankPlane = (cells) => new Int32Array(Math.ceil(cells / 32));
export const packedLength = (cells, bits) => Math.ceil((cells * bits) / 8);

export function planeWhere(cells, holds) {
  const plane = blankPlane(cells);
  for (let at = 0; at < cells; at++) if (holds(at)) plane[at >> 5] |= 1 << (~at & 31);
  return plane;
}

export function planeOf(packed) {
  const plane = blankPlane(8 * packed.length);
  for (let at = 0; at < packed.length; at++) plane[at >> 2] |= packed[at] << (8 * (~at & 3));
  return plane;
}

/** `planes` are the bits of a number, least significant first. */
export function packedOf(planes, bits, cells) {
  const words = planes[0].length;
  const view = new DataView(new ArrayBuffer(4 * bits * words));
  if (bits === 1) for (let at = 0; at < words; at++) view.setInt32(4 * at, planes[0][at]);
  else for (let byte = 0; byte < 4 * words; byte++) view.setInt32(4 * byte, nibbles(planes, byte));
  return new Uint8Array(view.buffer, 0, packedLength(cells, bits));
}

function nibbles(planes, byte) {
  let eight = 0;
  for (let bit = 0; bit < planes.length; bit++) {
    eight |= SPREAD[(planes[bit][byte >> 2] >>> (8 * (~byte & 3))) & 255] << bit;
  }
  return eight;
}

export const valueAt = (packed, bits, at) =>
  bits === 1 ? (packed[at >> 3] >> (~at & 7)) & 1 : (packed[at >> 1] >> (4 * (~at & 1))) & 15;

/** One byte for each cell. */
export function unpacked(packed, bits, cells) {
  const values = new Uint8Array(cells);
  for (let at = 0; at < cells; at++) values[at] = valueAt(packed, bits, at);
  return values;
}

/** How many cells hold each value from 0 to 15. */
export function valueCounts(packed, bits, cells) {
  const [bytes, counts] = [new Int32Array(256), new Array(16).fill(0)];
  for (let at = 0; at < packed.length; at++) bytes[packed[at]]++;
  for (let byte = 0; byte < 256; byte++) {
    if (!bytes[byte]) continue;
    for (let shift = 0; shift < 8; shift += bits) counts[(byte >> shift) & (2 ** bits - 1)] += bytes[byte];
  }
  counts[0] -= (8 * packed.length) / bits - cells;
  return counts;
}

/** Sets each cell of `out` that is in `mask`, if the cell `offset` later in `source` is set. */
export function addShifted(out, source, offset, mask) {
  const [words, bits, length] = [offset >> 5, offset & 31, out.length];
  const stop = Math.min(length, length - words);
  let at = Math.max(0, -words - 1);
  let high = at + words < 0 ? 0 : source[at + words];
  for (; at < stop; at++) {
    const low = at + words + 1 < length ? source[at + words + 1] : 0;
    out[at] |= ((high << bits) | ((low >>> 1) >>> (31 - bits))) & mask[at];
    high = low;
  }
}

/** Sets the partner of each cell that is set in `source`. */
export function addCrossed(out, source, partners) {
  for (let at = 0; at < source.length; at++) {
    for (let word = source[at]; word; word &= word - 1) {
      const partner = partners[32 * at + Math.clz32(word & -word)];
      out[partner >> 5] |= 1 << (~partner & 31);
    }
  }
}
