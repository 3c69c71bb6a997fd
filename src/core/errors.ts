export type ErrorCode =
  | "bad-input"
  | "blob-corrupt"
  | "blob-missing"
  | "closed"
  | "model-changed"
  | "model-crashed"
  | "model-failed"
  | "model-loading"
  | "model-unsupported"
  | "model-wrong"
  | "network"
  | "newer-format"
  | "no-index"
  | "no-models"
  | "not-built"
  | "quota"
  | "retriever-failed"
  | "storage"
  | "unexpected"
  | "worker-failed";

/** Every failure that Inkling can name. The code is stable; the message says what to do. */
export class InklingError extends Error {
  override readonly name = "InklingError";

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export function badInput(message: string, cause?: unknown): InklingError {
  return new InklingError("bad-input", message, cause === undefined ? undefined : { cause });
}

export function codeOf(error: unknown): ErrorCode {
  return error instanceof InklingError ? error.code : "unexpected";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A failure as plain data, for an answer that goes on without what failed. */
export interface Problem {
  code: ErrorCode;
  message: string;
}

export function problemOf(error: unknown): Problem {
  return { code: codeOf(error), message: messageOf(error) };
}

/** Refuses what a caller without types might pass. */
export function check(name: string, value: unknown, isValid: boolean, expected: string): void {
  if (isValid) return;
  const shown =
    typeof value === "number" || typeof value === "bigint" ? String(value) : JSON.stringify(value);
  throw badInput(`${name} must be ${expected}, not ${String(shown).slice(0, 80)}.`);
}
