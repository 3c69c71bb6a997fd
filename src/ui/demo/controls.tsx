import { type PipelineOptions, SEARCH_DEFAULTS } from "inkling-search";
import { useId } from "preact/hooks";

const FUSIONS = { rrf: "RRF", relative: "Relative", distribution: "Distribution" };

interface Props {
  pipeline: PipelineOptions;
  /** The share that meaning had in the last answer. */
  usedAlpha?: number;
  onChange(pipeline: PipelineOptions): void;
}

export function Controls({ pipeline, usedAlpha = 0.5, onChange }: Props) {
  const { fusion, k, alpha, rerankDepth } = { ...SEARCH_DEFAULTS, ...pipeline };
  const set = (name: keyof PipelineOptions) => (value: unknown) => onChange({ ...pipeline, [name]: value });
  return (
    <fieldset class="controls" aria-label="Pipeline">
      <label>
        <span>Fusion</span>
        <select value={String(fusion)} onChange={({ currentTarget }) => set("fusion")(currentTarget.value)}>
          {Object.entries(FUSIONS).map(([value, name]) => (
            <option key={value} value={value}>
              {name}
            </option>
          ))}
        </select>
      </label>
      <Slider
        name="k"
        hint="Higher evens out the ranks"
        value={k}
        range={[0, 100, 1]}
        isOff={fusion !== "rrf"}
        onInput={set("k")}
      />
      <Slider
        name="alpha"
        hint={alpha === undefined ? "Set by the query's shape" : "0 is keywords, 1 is meaning"}
        value={alpha ?? usedAlpha}
        range={[0, 1, 0.05]}
        onInput={set("alpha")}
      />
      <Slider
        name="Rerank depth"
        hint="Passages that the model reads"
        value={rerankDepth}
        range={[1, 100, 1]}
        onInput={set("rerankDepth")}
      />
      <button type="button" disabled={Object.keys(pipeline).length === 0} onClick={() => onChange({})}>
        Reset
      </button>
    </fieldset>
  );
}

interface SliderProps {
  name: string;
  hint: string;
  value: number;
  range: [min: number, max: number, step: number];
  isOff?: boolean;
  onInput(value: number): void;
}

function Slider({ name, hint, value, range: [min, max, step], isOff, onInput }: SliderProps) {
  const id = useId();
  return (
    <div class="slider">
      <label for={id}>{name}</label>
      <b>{Number(value.toFixed(2))}</b>
      <input
        id={id}
        type="range"
        {...{ min, max, step, value }}
        disabled={isOff}
        onInput={({ currentTarget }) => onInput(currentTarget.valueAsNumber)}
      />
      <span class="faint">{hint}</span>
    </div>
  );
}
