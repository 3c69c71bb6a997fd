import { transferHandlers } from "comlink";
import { codeOf, type ErrorCode, InklingError, messageOf } from "../errors.ts";

/** Causes may form a loop. */
const MAX_CAUSES = 8;

interface SentError extends Partial<Pick<Error, "name" | "stack">> {
  message: string;
  code?: ErrorCode;
  cause?: SentError;
}

/** Makes what a worker throws arrive as an `InklingError` with its code, stack and cause. Comlink drops code and cause. */
export function carryErrors(): void {
  transferHandlers.set("throw", {
    canHandle: transferHandlers.get("throw")!.canHandle as (value: unknown) => value is { value: unknown },
    serialize: ({ value }: { value: unknown }) => [{ ...sent(value, MAX_CAUSES), code: codeOf(value) }, []],
    deserialize(error: SentError) {
      throw received(error);
    },
  });
}

function sent(error: unknown, causesLeft: number): SentError {
  const { name, stack, cause }: Partial<Error> = error instanceof Error ? error : {};
  return {
    name,
    stack,
    message: messageOf(error),
    code: error instanceof InklingError ? error.code : undefined,
    cause: cause !== undefined && causesLeft > 0 ? sent(cause, causesLeft - 1) : undefined,
  };
}

function received({ name = "Error", stack, message, code, cause }: SentError): Error {
  const options = cause && { cause: received(cause) };
  const error = code
    ? new InklingError(code, message, options)
    : Object.assign(new Error(message, options), { name });
  return Object.assign(error, stack && { stack });
}
