import { attempt } from "inkling-search/internal";

/** Whether following it can only load a page: one of the web, or of the scheme that this page came by, such as `file:`. */
export function isSafeAddress(url: string): boolean {
  const protocol = attempt(() => new URL(url).protocol) ?? "";
  return (
    /^https?:$/.test(protocol) || (protocol === location.protocol && !/^(data|blob|about):$/.test(protocol))
  );
}
