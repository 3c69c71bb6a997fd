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

type Listener = (detail: never) => void;
type Shared = { [Type in "change" | "progress"]: [Type, CollectionEvents[Type]] }["change" | "progress"];

/** Tells a collection's listeners, and through a channel those of the same collection elsewhere. */
export class Events {
  private readonly listeners = new Set<{ type: string; listener: Listener }>();
  private readonly channel: BroadcastChannel;

  constructor(name: string) {
    this.channel = new BroadcastChannel(name);
    this.channel.onmessage = ({ data: [type, detail] }: MessageEvent<Shared>) => this.emit(type, detail);
  }

  on<Type extends keyof CollectionEvents>(
    type: Type,
    listener: (detail: CollectionEvents[Type]) => void,
  ): () => void {
    const entry = { type, listener };
    this.listeners.add(entry);
    return () => void this.listeners.delete(entry);
  }

  emit<Type extends keyof CollectionEvents>(type: Type, detail: CollectionEvents[Type]): void {
    for (const entry of [...this.listeners].filter((entry) => entry.type === type)) {
      try {
        entry.listener(detail as never);
      } catch (error) {
        // A listener's fault must not make a write that succeeded look as if it had failed.
        reportError(error);
      }
    }
  }

  share(...[type, detail]: Shared): void {
    this.channel.postMessage([type, detail]);
    this.emit(type, detail);
  }

  close(): void {
    this.listeners.clear();
    this.channel.close();
  }
}
