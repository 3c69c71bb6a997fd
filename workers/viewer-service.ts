import { answerFromStorage } from "../src/browser/offline/viewer-service.ts";

declare const self: ServiceWorkerGlobalScope;
answerFromStorage(self);
