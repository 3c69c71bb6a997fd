import { VIEWER_URL } from "./stored-files.ts";

/** Resolves with whether the service worker now answers this page's requests, which offline use depends on. */
export async function startServiceWorker(): Promise<boolean> {
  try {
    const { serviceWorker } = navigator;
    const script = `${VIEWER_URL}service-worker.js`;
    if (serviceWorker.controller?.scriptURL === script) return true;
    const known = await serviceWorker.getRegistration();
    const { active, installing } =
      known?.active?.scriptURL === script ? known : await serviceWorker.register(script);
    return await new Promise((resolve) => {
      const check = () => serviceWorker.controller?.scriptURL === script && resolve(true);
      serviceWorker.addEventListener("controllerchange", check);
      installing?.addEventListener("statechange", () => installing.state === "redundant" && resolve(false));
      active?.postMessage("claim");
      check();
    });
  } catch {
    return false;
  }
}
