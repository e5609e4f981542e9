type LlmParams = { temperature: number; seed: number | null; samplingN: number };

declare function loadLlmParams(gate: string, fallback: LlmParams): Promise<LlmParams>;

const FALLBACK = { temperature: 0, seed: 7, samplingN: 1 } as const;

export const triageParams = () => loadLlmParams("gate0-triage", FALLBACK);
