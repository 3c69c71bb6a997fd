import { serve } from "../src/async/remote.ts";
import { SearchWorker } from "../src/site/search-worker.ts";

serve(new SearchWorker());
