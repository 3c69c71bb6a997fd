import { ReaderWorker } from "../src/browser/collection/reader-worker.ts";
import { serve } from "../src/core/rpc/workers.ts";

serve(new ReaderWorker());
