import type { Site, Stage } from "inkling-search";
import type { NamedFile } from "inkling-search/files";
import { useEffect, useRef, useState } from "preact/hooks";
import { Failure } from "../shared/failure.tsx";
import { Icon } from "../shared/icon.tsx";
import { Comparison, Prompt } from "./afterwards.tsx";
import { Controls } from "./controls.tsx";
import { EXAMPLES } from "./examples.ts";
import { Legend, weightsIn } from "./legend.tsx";
import { Lists } from "./lists.tsx";
import { OwnFilesZone } from "./own-files-zone.tsx";
import { Remark } from "./remark.tsx";
import { Stages } from "./stages.tsx";
import { type ListName, useTrace } from "./trace.ts";
import { useBuild } from "./use-build.ts";
import { useChoices } from "./use-choices.ts";
import { useModels } from "./use-models.ts";
import { useOwnFiles } from "./use-own-files.ts";

const SAVES_DATA = !!(navigator as { connection?: { saveData?: boolean } }).connection?.saveData;

export function Workbench({ site, awaits }: { site: Site; awaits?: string }) {
  const { build, isPreparing, refresh } = useBuild(site, awaits);
  const hasModels = site.stages.includes("model");
  const [{ query, pipeline, wantsModels, prefersOwn }, choose] = useChoices({
    query: EXAMPLES.at(hasModels ? 0 : -1)!.query,
    pipeline: {},
    wantsModels: !SAVES_DATA,
    prefersOwn: false,
  });
  // The models wait for a first answer, so that its bytes and time are its own.
  const [hasAnswered, setAnswered] = useState(false);
  const models = useModels(site, build, wantsModels && hasAnswered);
  const isLoading = useRef(false);
  isLoading.current = !!models.loading;

  const own = useOwnFiles(hasModels && wantsModels);
  const isOwn = prefersOwn && own.count !== 0;
  useEffect(() => void (own.count === 0 && prefersOwn && choose({ prefersOwn: false })), [own.count]);
  const { shown, problem } = useTrace(
    {
      open: async () => (isOwn ? own.shelf.collection() : site),
      query: isOwn && !own.count ? "" : query,
      pipeline,
      upTo: isOwn && (!wantsModels || models.upTo === "instant") ? "keyword" : models.upTo,
      fetchedBytes: async () => (isOwn || isLoading.current ? undefined : site.fetchedBytes()),
    },
    isOwn ? own.version : build,
  );
  useEffect(() => void (shown?.isAnswered && setAnswered(true)), [shown]);

  const input = useRef<HTMLInputElement>(null);
  const add = async (files: NamedFile[]) => {
    const [box, focused, typed] = [input.current!, document.activeElement, input.current!.value];
    const { added, unchanged, failures } = await own.shelf.add(files);
    if (added.length + unchanged.length === 0) return;
    choose({ prefersOwn: true });
    // Unless there are failures to read, or the visitor has gone on to something else.
    if (failures.length > 0 || document.activeElement !== focused || box.value !== typed) return;
    box.scrollIntoView({ block: "center" });
    box.focus();
    box.select();
  };
  const absence = isPreparing ? "Being prepared…" : "Not in this build";
  const lacks = (stage: Stage) =>
    !site.stages.includes(stage)
      ? absence
      : isOwn && stage === "instant"
        ? "Only for built sites"
        : undefined;
  const whyEmpty = (list: ListName) => {
    const needsModel = list === "reranked" || (list === "meaning" && isOwn);
    if (!hasModels && (list === "meaning" || list === "reranked")) return absence;
    if (needsModel && !wantsModels) return "Needs the models";
    if (list === "meaning" && shown?.latest?.unembedded) return "No vectors yet";
    if (shown?.lists[list]) return "Nothing found";
    if (problem || (needsModel && models.problem)) return "Failed";
    return needsModel && models.loading ? "Loading a model…" : "Searching…";
  };
  const example = isOwn ? undefined : EXAMPLES.find((example) => example.query === query);

  return (
    <>
      {/* biome-ignore lint/a11y/noRedundantRoles: older browsers do not know the element */}
      <search class="query" role="search" aria-label="Stage by stage">
        <Icon name="search" />
        <input
          ref={input}
          type="search"
          aria-label="Query"
          placeholder={isOwn ? "Search your files" : "Search npm's manual"}
          autocomplete="off"
          autocapitalize="off"
          spellcheck={false}
          value={query}
          onFocus={refresh}
          onInput={({ currentTarget }) => choose({ query: currentTarget.value })}
        />
        {!!own.count && (
          <select
            aria-label="Where to search"
            value={isOwn ? "own" : "manual"}
            onChange={({ currentTarget }) => choose({ prefersOwn: currentTarget.value === "own" })}
          >
            <option value="manual">npm's manual</option>
            <option value="own">Your files</option>
          </select>
        )}
      </search>
      <div class="examples">
        {EXAMPLES.map(({ kind, query }) => (
          <button
            key={kind}
            type="button"
            aria-pressed={kind === example?.kind}
            onClick={() => choose({ query, prefersOwn: false })}
          >
            <span class="faint">{kind}</span> <span class="words">{query}</span>
          </button>
        ))}
      </div>
      <Remark trace={shown} lesson={example?.lesson} {...{ hasModels, wantsModels, isPreparing }} />
      <Failure problem={problem ?? models.problem ?? (isOwn ? own.shelf.problem.value : undefined)} />
      <Lists trace={shown} whyEmpty={whyEmpty} />
      <div class="legend faint">
        <Legend trace={shown} fusion={pipeline.fusion} />
        {hasModels && (
          <label>
            <input
              type="checkbox"
              checked={wantsModels}
              onChange={({ currentTarget }) => choose({ wantsModels: currentTarget.checked })}
            />{" "}
            Use the models
          </label>
        )}
      </div>
      <Controls
        pipeline={pipeline}
        usedAlpha={weightsIn(shown?.lists.fused).meaning}
        onChange={(pipeline) => choose({ pipeline })}
      />
      <Stages site={site} trace={shown} models={models} lacks={lacks} />
      <div class="pair">
        <Comparison trace={shown} />
        <Prompt trace={shown} />
      </div>
      <OwnFilesZone shelf={own.shelf} onFiles={add} />
    </>
  );
}
