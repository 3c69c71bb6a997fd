/** The variables that Hugging Face's own clients read. */
import { homedir } from "node:os";
import { join } from "node:path";
import { badInput } from "../../../core/errors.ts";
import { readIfThere } from "../../io/files.ts";

const DEFAULT_TIMEOUT_SECONDS = 30;

export interface Hub {
  /** Without a last slash. */
  endpoint: string;
  token?: string;
  isOffline: boolean;
  /** Where those clients keep their downloads. */
  cache: string;
  /** How long to wait for an answer, and for more of its body. */
  answerTimeoutMs: number;
  bodyTimeoutMs: number;
}

export async function hubSettings(): Promise<Hub> {
  const { env } = process;
  const isOn = (value = "") => /^(1|on|yes|true)$/i.test(value);
  const milliseconds = (value?: string) =>
    Math.ceil(1000 * (Number(value) > 0 ? Number(value) : DEFAULT_TIMEOUT_SECONDS));
  const expanded = (path: string) => path.replace(/^~(?=$|[/\\])/, homedir);
  const home = expanded(env.HF_HOME || join(env.XDG_CACHE_HOME || "~/.cache", "huggingface"));

  const endpoint = URL.parse(env.HF_ENDPOINT || "https://huggingface.co");
  if (!endpoint || !/^https?:$/.test(endpoint.protocol) || endpoint.username || endpoint.password)
    throw badInput("HF_ENDPOINT must be an http or https address without a password.");
  const stored = () => readIfThere(expanded(env.HF_TOKEN_PATH || join(home, "token"))).catch(() => undefined);
  const token = isOn(env.HF_HUB_DISABLE_IMPLICIT_TOKEN)
    ? ""
    : String(env.HF_TOKEN || env.HUGGING_FACE_HUB_TOKEN || (await stored()) || "").trim();
  // `fetch` would quote it in its error.
  if (/[^!-~]/.test(token))
    throw badInput(
      "The Hugging Face token has a space or another character that no token has. Check HF_TOKEN.",
    );

  return {
    endpoint: endpoint.href.replace(/\/+$/, ""),
    token: token || undefined,
    isOffline: isOn(env.HF_HUB_OFFLINE || env.TRANSFORMERS_OFFLINE),
    cache: expanded(env.HF_HUB_CACHE || env.HUGGINGFACE_HUB_CACHE || join(home, "hub")),
    answerTimeoutMs: milliseconds(env.HF_HUB_ETAG_TIMEOUT),
    bodyTimeoutMs: milliseconds(env.HF_HUB_DOWNLOAD_TIMEOUT),
  };
}
