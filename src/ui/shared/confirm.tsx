import { render } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import "./confirm.css";

export interface Question {
  title: string;
  /** What would be lost. */
  detail?: string;
  /** Names the choice that loses it: "Remove", "Replace". */
  action: string;
  /** Names the choice that changes nothing. The default is "Cancel". */
  decline?: string;
  /** Names a third choice, which loses nothing: "Keep both". */
  alternative?: string;
}

export type Choice = "action" | "alternative" | "decline";

/** Asks before something is lost. Resolves to whether the reader chose the action, with the focus back where it was. */
export async function askToConfirm(question: Question): Promise<boolean> {
  return (await askToChoose(question)) === "action";
}

/** The same for a question with an alternative. Escape declines. */
export function askToChoose(question: Question): Promise<Choice> {
  const holder = document.body.appendChild(document.createElement("div"));
  return new Promise((resolve) => {
    const onAnswer = (choice: Choice) => {
      render(null, holder);
      holder.remove();
      resolve(choice);
    };
    render(<Confirmation {...question} onAnswer={onAnswer} />, holder);
  });
}

function Confirmation(props: Question & { onAnswer: (choice: Choice) => void }) {
  const { title, detail, action, alternative, decline = "Cancel", onAnswer } = props;
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => dialog.current!.showModal(), []);
  // The second half of a double click was meant for what opened the dialog.
  const choose = (choice: Choice) => (click: MouseEvent) => click.detail < 2 && dialog.current!.close(choice);
  return (
    <dialog
      ref={dialog}
      class="confirm"
      role="alertdialog"
      aria-labelledby={`${id}-title`}
      aria-describedby={`${id}-detail`}
      onClose={() => onAnswer((dialog.current!.returnValue || "decline") as Choice)}
      // The page's shortcuts would take Escape for themselves.
      onKeyDown={(event) => event.stopPropagation()}
    >
      <h2 id={`${id}-title`}>{title}</h2>
      <p id={`${id}-detail`}>{detail}</p>
      <div class="actions">
        <button type="button" autofocus onClick={choose("decline")}>
          {decline}
        </button>
        {alternative && (
          <button type="button" onClick={choose("alternative")}>
            {alternative}
          </button>
        )}
        <button type="button" class="danger" onClick={choose("action")}>
          {action}
        </button>
      </div>
    </dialog>
  );
}
