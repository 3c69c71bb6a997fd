import type { InklingError } from "../../core/errors.ts";
import type { Progress } from "../../core/inference/options.ts";

export interface CollectionEvents {
  /** After a write, in this tab or another. */
  change: { put: string[]; deleted: string[]; cleared: boolean };
  /** As vectors are stored, by any tab, and when the model becomes ready. Counted in chunks. */
  progress: { embedded: number; total: number };
  /** As the models arrive. */
  download: Progress;
  /** Background work has failed. It is tried again at the next write, search or opening. */
  error: InklingError;
}

type Shared = { [Type in "change" | "progress"]: [Type, CollectionEvents[Type]] }["change" | "progress"];

/** Tells a collection's listeners, and through a channel those of the same collection elsewhere. */
export class Events {
  /** It reports a listener's fault, which must not make a write that succeeded look as if it had failed. */
  private target = new EventTarget();
  private readonly channel: BroadcastChannel;

  constructor(name: string) {
    this.channel = new BroadcastChannel(name);
    this.channel.onmessage = ({ data: [type, detail] }: MessageEvent<Shared>) => this.emit(type, detail);
  }

  on<Type extends keyof CollectionEvents>(
    type: Type,
    listener: (detail: CollectionEvents[Type]) => void,
  ): () => void {
    const call = (event: Event) => listener((event as CustomEvent).detail);
    this.target.addEventListener(type, call);
    return () => this.target.removeEventListener(type, call);
  }

  emit<Type extends keyof CollectionEvents>(type: Type, detail: CollectionEvents[Type]): void {
    this.target.dispatchEvent(new CustomEvent(type, { detail }));
  }

  share(...[type, detail]: Shared): void {
    this.channel.postMessage([type, detail]);
    this.emit(type, detail);
  }

  close(): void {
    this.target = new EventTarget();
    this.channel.close();
  }
}
