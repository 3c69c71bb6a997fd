export type ErrorCode =
  | "bad-input"
  | "blob-corrupt"
  | "blob-missing"
  | "closed"
  | "model-failed"
  | "model-unsupported"
  | "model-wrong"
  | "network"
  | "newer-format"
  | "no-index"
  | "not-built"
  | "unexpected"
  | "worker-failed";

/** Every failure that Inkling can name. The code is stable; the message says what to do. */
export class InklingError extends Error {
  override readonly name = "InklingError";

  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

export function codeOf(error: unknown): ErrorCode {
  return error instanceof InklingError ? error.code : "unexpected";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
