/** Runs a classic script, and gives what it has put in `document.currentScript.data`. */
export function loadScript<Data>(src: string): Promise<Data> {
  return new Promise((resolve, reject) => {
    const script: HTMLScriptElement & { data?: Data } = Object.assign(document.createElement("script"), {
      src,
    });
    const end = () => {
      script.remove();
      if (script.data) resolve(script.data);
      else
        reject(
          new Error(`${src} is missing or damaged. Index the site with --from-disk, and copy all of it.`),
        );
    };
    document.head.append(Object.assign(script, { onload: end, onerror: end }));
  });
}
