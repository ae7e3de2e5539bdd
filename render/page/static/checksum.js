// CRC-32. `crypto.subtle` is missing where a page is not a secure context, as in many notebooks.

const TABLE = Int32Array.from({ length: 256 }, (_, value) => {
  for (let bit = 0; bit < 8; bit++) value = (value >>> 1) ^ (value & 1 ? 0xedb88320 : 0);
  return value;
});

/** Of a world's packed arrays, end to end. */
export function checksum({ arrays }) {
  let sum = -1;
  for (const bytes of arrays.values()) {
    for (let at = 0; at < bytes.length; at++) sum = TABLE[(sum ^ bytes[at]) & 255] ^ (sum >>> 8);
  }
  return ~sum >>> 0;
}
