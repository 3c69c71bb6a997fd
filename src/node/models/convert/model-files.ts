import { InklingError } from "../../../core/errors.ts";
import { type Bytes, decodeJson } from "../../../core/util/bytes.ts";

/** A file of a model's repository or folder, if it is there. */
export type ReadModelFile = (path: string) => Promise<Bytes | undefined>;

export type JsonFiles = ReturnType<typeof jsonFiles>;

export function jsonFiles(read: ReadModelFile) {
  const optional = async <Value>(path: string) => {
    const bytes = await read(path);
    try {
      return (bytes && decodeJson<Value>(bytes)) ?? undefined;
    } catch {
      throw unsupported(`Its ${path} is not JSON.`);
    }
  };
  const required = async <Value>(path: string) => {
    const value = await optional<Value>(path);
    if (!value) throw unsupported(`It has no ${path}.`);
    return value;
  };
  return { optional, required };
}

export function unsupported(cause: string): InklingError {
  return new InklingError("model-unsupported", cause);
}
