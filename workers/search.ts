import { SearchWorker } from "../src/browser/site/search-worker.ts";
import { serve } from "../src/core/rpc/workers.ts";

serve(new SearchWorker());
