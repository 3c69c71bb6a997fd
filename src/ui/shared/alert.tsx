/** Tells of a problem, if there is one. */
export function Alert({ text, kind = "problem" }: { text?: string; kind?: "problem" | "notice" }) {
  return text ? (
    <p class={kind} role="alert">
      {text}
    </p>
  ) : null;
}
