/** The English labels that the box needs before the panel has loaded. */
export const BOX_LABELS = {
  cancel: "Cancel",
  failed: "Search is not available.",
  offline: "You are offline, and this search needs a connection.",
  retry: "Try again",
};
