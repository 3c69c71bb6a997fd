import { answerFromStorage } from "../src/viewer/service.ts";

answerFromStorage(self as never);
