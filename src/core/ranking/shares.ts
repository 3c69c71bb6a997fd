import { FEW_WORDS } from "../keyword/clauses.ts";
import type { Query } from "../keyword/query.ts";
import { coverageOf } from "./closeness.ts";
import type { Ranking } from "./pages.ts";

/** Beside a model, keywords have their full say where the leading pages hold this much of the query. */
const FULL_COVERAGE = 0.7;
/** How the say of keywords grows with their first page's lead over the second. */
const LEAD = { power: 1.5, most: 3 };
/** And with its evidence, once that is more than chance would bring together. A word table adds little to such a match. */
const EVIDENCE = { from: 1.2, power: 3, powerBesideModel: 0.3 };

/**
 * How much of the say goes to meaning rather than to keywords. The query's shape sets it, and it shifts to keywords
 * where they have a clear winner, and to the model where they find little, as in another language.
 */
export function meaningShare(query: Query, keyword: Ranking, hasModel: boolean): number {
  const share = shareByShape(query, hasModel);
  const [first, second] = keyword;
  const lead = query.tokenCount > 1 && second?.score ? Math.min(LEAD.most, first!.score / second.score) : 1;
  const found = hasModel && first ? Math.min(1, Math.max(0.02, coverageOf(keyword)) / FULL_COVERAGE) : 1;
  const evidence =
    Math.max(1, (first?.evidence ?? 0) / EVIDENCE.from) **
    (hasModel ? EVIDENCE.powerBesideModel : EVIDENCE.power);
  return share / (share + (1 - share) * found * evidence * lead ** LEAD.power);
}

function shareByShape({ tokenCount, hasIdentifier, isUnspaced }: Query, hasModel: boolean): number {
  if (tokenCount === 1 && hasIdentifier) return 0.15;
  // Half of the pairs of characters are no words, and their vectors are noise.
  if (isUnspaced && !hasModel) return 0.2;
  if (tokenCount === 1) return 0.35;
  if (tokenCount <= FEW_WORDS) return 0.5;
  // A sum of word vectors blurs as the words grow many, while the model reads them in order.
  return hasModel ? 0.55 : 0.35;
}
