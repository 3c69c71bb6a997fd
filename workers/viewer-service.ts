import { answerFromStorage } from "../src/browser/offline/viewer-service.ts";

answerFromStorage(self as never);
