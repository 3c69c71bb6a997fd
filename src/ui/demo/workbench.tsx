import type { PipelineOptions, Site, Stage } from "inkling-search";
import type { NamedFile } from "inkling-search/files";
import { plural } from "inkling-search/internal";
import { useEffect, useRef, useState } from "preact/hooks";
import { Alert } from "../shared/alert.tsx";
import { DropTarget, Failures, FilePicker } from "../shared/file-picker.tsx";
import { Icon } from "../shared/icon.tsx";
import { Comparison, Prompt } from "./afterwards.tsx";
import { Controls } from "./controls.tsx";
import { EXAMPLES } from "./examples.ts";
import { Lists } from "./lists.tsx";
import { Stages } from "./stages.tsx";
import { type ListName, useTrace } from "./trace.ts";
import { useModels } from "./use-models.ts";
import { useOwnFiles } from "./use-own-files.ts";

const SAVES_DATA = !!(navigator as { connection?: { saveData?: boolean } }).connection?.saveData;

export function Workbench({ site, isPreparing }: { site: Site; isPreparing: boolean }) {
  const hasModels = site.stages.includes("model");
  const [query, setQuery] = useState(EXAMPLES.at(hasModels ? 0 : -1)!.query);
  const [pipeline, setPipeline] = useState<PipelineOptions>({});
  const [wantsModels, setWantsModels] = useState(!SAVES_DATA);
  // The models wait for a first answer, so that its bytes and time are its own.
  const [hasAnswered, setAnswered] = useState(false);
  const models = useModels(site, wantsModels && hasAnswered);
  const isLoading = useRef(false);
  isLoading.current = !!models.loading;

  const own = useOwnFiles(hasModels && wantsModels);
  const [prefersOwn, setPrefersOwn] = useState(false);
  const collection = prefersOwn ? own.collection : undefined;
  const { shown, problem = models.problem } = useTrace(
    {
      searcher: collection ?? site,
      query,
      pipeline,
      upTo: collection && models.upTo === "instant" ? "keyword" : models.upTo,
      fetchedBytes: async () => (collection || isLoading.current ? undefined : site.fetchedBytes()),
    },
    collection && own.version,
  );
  useEffect(
    () => void (shown?.lists.fused && (shown.lists.meaning || collection) && setAnswered(true)),
    [shown],
  );

  const input = useRef<HTMLInputElement>(null);
  const add = async (files: NamedFile[]) => {
    const { added, failures } = await own.add(files);
    if (added.length > 0) {
      setPrefersOwn(true);
      setQuery("");
    }
    if (failures.length > 0) document.getElementById("own-title")!.scrollIntoView({ block: "center" });
    else input.current!.focus();
  };
  const absence = isPreparing ? "Being prepared…" : "Not in this build";
  const lacks = (stage: Stage) =>
    !site.stages.includes(stage)
      ? absence
      : collection && stage === "instant"
        ? "Only for built sites"
        : undefined;
  const waitingFor = (list: ListName) =>
    !hasModels
      ? absence
      : !wantsModels && (list === "reranked" || collection)
        ? "Needs the models"
        : models.loading
          ? "Loading a model…"
          : "…";
  const { mendedQuery, corrected, distant, hits } = shown?.latest ?? {};
  const lesson = !collection && EXAMPLES.find((example) => example.query === query)?.lesson;

  return (
    <>
      <search class="query">
        <Icon name="search" />
        <input
          ref={input}
          type="search"
          aria-label="Query"
          placeholder={collection ? "Search your files" : "Search npm's manual"}
          autocomplete="off"
          autocapitalize="off"
          spellcheck={false}
          value={query}
          onInput={({ currentTarget }) => setQuery(currentTarget.value)}
        />
        {own.collection && (
          <select
            aria-label="Where to search"
            value={collection ? "own" : "manual"}
            onChange={({ currentTarget }) => setPrefersOwn(currentTarget.value === "own")}
          >
            <option value="manual">npm's manual</option>
            <option value="own">Your files</option>
          </select>
        )}
      </search>
      <div class="examples">
        {EXAMPLES.map((example) => (
          <button
            key={example.kind}
            type="button"
            aria-pressed={!collection && example.query === query}
            onClick={() => {
              setQuery(example.query);
              setPrefersOwn(false);
            }}
          >
            <span class="faint">{example.kind}</span> <span class="words">{example.query}</span>
          </button>
        ))}
      </div>
      <p class="lesson" role="status">
        {corrected && `Searched for “${mendedQuery}”. `}
        {distant
          ? `Nothing here is close to this.${hits?.length ? " These are only the nearest pages." : ""}`
          : hasModels && lesson}
        {!hasModels &&
          isPreparing &&
          "Keywords work now. The other stages will appear once the manual is embedded."}
        {!hasModels && !isPreparing && (
          <>
            This copy was built for keywords only. <code>npm start</code> and <code>npm run build:demo</code>{" "}
            make all four stages.
          </>
        )}
      </p>
      <Alert text={problem} />
      <Lists trace={shown} waitingFor={waitingFor} />
      <div class="legend faint">
        <p>
          A line follows a page from list to list.{" "}
          <span>K, M and R are its places by keyword, by meaning and by the reranker.</span>
        </p>
        {hasModels && (
          <label>
            <input
              type="checkbox"
              checked={wantsModels}
              onChange={({ currentTarget }) => setWantsModels(currentTarget.checked)}
            />{" "}
            Use the models
          </label>
        )}
      </div>
      <Controls
        pipeline={pipeline}
        usedAlpha={
          shown?.lists.fused?.find((hit) => hit.explanation?.lists.meaning)?.explanation?.lists.meaning
            ?.weight
        }
        onChange={setPipeline}
      />
      <Stages site={site} trace={shown} models={models} lacks={lacks} />
      <div class="pair">
        <Comparison trace={shown} />
        <Prompt trace={shown} />
      </div>
      <section class="drop-zone" aria-labelledby="own-title">
        <h2 id="own-title">Try it on your own files</h2>
        <p class="faint">
          Drop HTML, Markdown, text or PDF anywhere on this page, or a folder or a zip. They stay in this
          browser.
        </p>
        <div class="actions">
          <FilePicker onFiles={add}>Choose files</FilePicker>
          {own.count > 0 && (
            <button type="button" onClick={own.clear}>
              Remove them
            </button>
          )}
        </div>
        {own.count > 0 && (
          <p role="status">
            {plural(own.count, "file")} can be searched in the box above.
            {own.embedded < 1 && ` Making vectors: ${Math.floor(100 * own.embedded)}%`}
          </p>
        )}
        <Failures failures={own.failures} />
      </section>
      <DropTarget onFiles={add} />
    </>
  );
}
