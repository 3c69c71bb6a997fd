import fc from "fast-check";
import { expect, test } from "vitest";
import { readSafetensors } from "../../../../src/node/models/convert/safetensors.ts";
import { anyBytes, damaged, holds } from "../../../support/property.ts";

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

test("a checkpoint gives no more than it holds, or fails", async () => {
  const header = Buffer.from(JSON.stringify({ w: { dtype: "F32", shape: [2, 2], data_offsets: [0, 16] } }));
  const file = Buffer.concat([Buffer.from([header.length, 0, 0, 0, 0, 0, 0, 0]), header, Buffer.alloc(16)]);
  expect(readSafetensors(new Uint8Array(file))("w").values).toHaveLength(4);
  const sizes = new Set();
  await holds(
    fc.asyncProperty(fc.oneof(anyBytes, damaged(file)), async (bytes) => {
      const read = async () => readSafetensors(bytes)("w").values.byteLength;
      const size = await read().catch(() => "failed");
      sizes.add(size);
      if (size !== "failed") expect(size).toBeLessThanOrEqual(bytes.length - 8 - header.length);
    }),
    1000,
  );
  expect([...sizes]).toEqual(expect.arrayContaining([16, "failed"]));
});
