import { InklingError } from "../../../core/errors.ts";
import { attempt } from "../../../core/util/attempt.ts";
import { decodeJson } from "../../../core/util/bytes.ts";
import type { Matrix } from "../../../core/vectors/vectors.ts";

interface Entry {
  dtype: string;
  shape: number[];
  data_offsets: [number, number];
}

/** A tensor by its name in a bare BERT, whatever prefix the checkpoint adds. */
export type Checkpoint = (name: string) => Matrix;

/** The file is a 64-bit header length, a JSON header, and the tensors that the header lists. */
export function readSafetensors(file: Uint8Array<ArrayBuffer>): Checkpoint {
  const unsupported = (cause: string) => new InklingError("model-unsupported", `model.safetensors ${cause}.`);
  const start =
    file.length < 8 ? Infinity : 8 + Number(new DataView(file.buffer, file.byteOffset).getBigUint64(0, true));
  if (start > file.length)
    throw unsupported("is cut short or is not a safetensors file (a Git LFS pointer?)");
  const header = attempt(() => ({ ...decodeJson<Record<string, Entry>>(file.subarray(8, start)) }));
  if (!header) throw unsupported("has a damaged header");

  return (name) => {
    const older = name
      .replace("LayerNorm.weight", "LayerNorm.gamma")
      .replace("LayerNorm.bias", "LayerNorm.beta");
    const entry = header[name] ?? header[`bert.${name}`] ?? header[`bert.${older}`] ?? header[older];
    if (!entry) throw unsupported(`has no tensor ${name}`);
    const [from, to] = entry.data_offsets;
    if (start + to > file.length) throw unsupported("is cut short");
    const decode = DECODERS[entry.dtype];
    if (!decode) throw unsupported(`stores ${name} as ${entry.dtype}, not as floats`);
    return {
      values: decode(new Uint8Array(file.subarray(start + from, start + to)).buffer),
      columns: entry.shape.at(-1)!,
    };
  };
}

const DECODERS: Record<string, (buffer: ArrayBuffer) => Matrix["values"]> = {
  F32: (buffer) => new Float32Array(buffer),
  BF16: (buffer) => new Float32Array(Uint32Array.from(new Uint16Array(buffer), (bits) => bits << 16).buffer),
  F16: (buffer) =>
    Float32Array.from(new Uint16Array(buffer), (bits) => {
      const [exponent, fraction] = [(bits >> 10) & 31, (bits & 1023) / 1024];
      return (bits >> 15 ? -1 : 1) * (exponent ? 1 + fraction : 2 * fraction) * 2 ** (exponent - 15);
    }),
};
