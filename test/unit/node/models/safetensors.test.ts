import { expect, test } from "vitest";
import { readSafetensors } from "../../../../src/node/models/convert/safetensors.ts";

test("half-precision checkpoints are read as floats", () => {
  const tensors = {
    a: { dtype: "F16", shape: [3], data_offsets: [0, 6] },
    b: { dtype: "BF16", shape: [1], data_offsets: [6, 8] },
  };
  const header = Buffer.from(JSON.stringify(tensors));
  const parts = [
    BigUint64Array.of(BigInt(header.length)),
    header,
    Uint16Array.of(0x3e00, 0xc000, 0x0001, 0xbfc0),
  ];
  const checkpoint = readSafetensors(
    Buffer.concat(parts.map((part) => new Uint8Array(part.buffer, part.byteOffset, part.byteLength))),
  );
  expect([...checkpoint("a").values, ...checkpoint("b").values]).toEqual([1.5, -2, 2 ** -24, -1.5]);
});
