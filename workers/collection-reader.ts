import { ReaderWorker } from "../src/browser/collection/reader-worker.ts";
import { serve } from "../src/core/rpc/connection.ts";

serve(new ReaderWorker());
