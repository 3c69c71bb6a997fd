import type { Stage } from "../engine/results.ts";
import { messageOf } from "../errors.ts";
import type { List } from "../ranking/fusion.ts";
import type { Settings } from "./options.ts";
import type { QueryState, Sources } from "./state.ts";

/** No query needs more, and a pasted document should not stall the workers. */
const MAX_QUERY_LENGTH = 1000;
/** As much as keywords or meaning have when they share alike. */
const CUSTOM_RETRIEVER_WEIGHT = 0.5;

/**
 * Reads a query, and gets the lists of keywords and of the caller's retrievers. What the `unseen` stages need is
 * started meanwhile, since no answer is shown before theirs. What fails in that is met again at its stage.
 */
export async function lookUp(
  sources: Sources,
  typed: string,
  settings: Settings,
  unseen: readonly Stage[],
): Promise<QueryState> {
  const { engine } = sources;
  const { signal, verbatim, filter } = settings;
  const text = typed.slice(0, MAX_QUERY_LENGTH);
  const depth = Math.max(settings.candidates, settings.limit);

  const ahead = text.trim()
    ? unseen.findLast((stage) => stage === "instant" || stage === "model")
    : undefined;
  const embeddings =
    ahead === "model" && !settings.vector && sources.isEmbedderLoaded
      ? sources.embed(text.trim())
      : undefined;
  embeddings?.catch(() => {});

  const retrievers = settings.retrievers.filter((retriever) => typeof retriever !== "string");
  const [answer, found] = await Promise.all([
    engine.byKeyword(text, { depth, filter }, { verbatim, ahead: sources.hasInstant ? ahead : undefined }),
    Promise.allSettled(
      retrievers.map(async (retriever) => [...(await retriever.retrieve(text, { limit: depth, signal }))]),
    ),
  ]);
  const scope = { depth, filter, phrases: answer.query.phrases, exclusions: answer.query.exclusions };
  signal?.throwIfAborted();
  const custom: List[] = [];
  let { problem } = answer;
  for (const [at, outcome] of found.entries()) {
    const { name } = retrievers[at]!;
    if (outcome.status === "fulfilled") {
      custom.push({
        name,
        ranking: await engine.byIds(outcome.value, scope),
        weight: CUSTOM_RETRIEVER_WEIGHT,
      });
    } else if (settings.retrievers.length === found.filter(({ status }) => status === "rejected").length)
      throw outcome.reason;
    else
      problem ??= {
        code: "retriever-failed",
        message: `The retriever "${name}" failed: ${messageOf(outcome.reason)}`,
      };
  }
  return { ...answer, problem, sources, settings, text, scope, embeddings, custom };
}
