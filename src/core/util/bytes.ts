export type Bytes = Uint8Array<ArrayBuffer>;

export function concat(parts: readonly ArrayLike<number>[]): Bytes {
  const whole = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}

export function encodeJson(value: unknown): Bytes {
  return new TextEncoder().encode(JSON.stringify(value));
}

export function decodeJson<Value>(bytes: Uint8Array): Value {
  return JSON.parse(new TextDecoder().decode(bytes));
}

const scratch = new Uint8Array(4096);

/** Seven bits a byte, lowest first; the top bit says that more follow. */
export function encodeVarints(...lists: ArrayLike<number>[]): Bytes {
  const most = 5 * lists.reduce((sum, { length }) => sum + length, 0);
  const bytes = most > scratch.length ? new Uint8Array(most) : scratch;
  let end = 0;
  for (const numbers of lists) {
    for (let at = 0; at < numbers.length; at++) {
      let number = numbers[at]!;
      for (; number > 0x7f; number >>>= 7) bytes[end++] = (number & 0x7f) | 0x80;
      bytes[end++] = number;
    }
  }
  return bytes.slice(0, end);
}

export function decodeVarints(bytes: Uint8Array): Uint32Array {
  const numbers = new Uint32Array(bytes.length);
  let count = 0;
  let shift = 0;
  for (const byte of bytes) {
    numbers[count]! |= (byte & 0x7f) << shift;
    shift = byte > 0x7f ? shift + 7 : 0;
    if (shift === 0) count++;
  }
  return numbers.subarray(0, count);
}

/** Ascending numbers as the steps between them, which are small. */
export function gapsOf(numbers: ArrayLike<number>): number[] {
  const gaps = new Array<number>(numbers.length);
  for (let at = 0; at < numbers.length; at++) gaps[at] = numbers[at]! - (at && numbers[at - 1]!);
  return gaps;
}

/** Undoes `gapsOf`, in place. */
export function withoutGaps(gaps: Uint32Array): Uint32Array {
  for (let at = 1; at < gaps.length; at++) gaps[at]! += gaps[at - 1]!;
  return gaps;
}
