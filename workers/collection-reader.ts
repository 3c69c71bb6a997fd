import { serve } from "../src/async/remote.ts";
import { ReaderWorker } from "../src/collection/reader-worker.ts";

serve(new ReaderWorker());
