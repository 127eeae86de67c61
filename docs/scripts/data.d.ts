// The types of `data.js`, which docs/generator/scripts.py makes from the specification and the artwork.
import type { Ruleset } from "../../examples/javascript/patchwork.mjs";

/** `digest` begins the keys of its positions. */
export const EDITIONS: (Ruleset & { digest: string })[];

/** The title of each rule, by its id. */
export const TITLES: Record<string, string>;

export const EXAMPLES: {
  name: string;
  rule: string;
  caption: string;
  ruleset: string;
  circle: number[];
  moves: string[];
  at: number;
  refused: string | null;
  /** The player that the caption is about, if it names one. */
  seat?: number;
}[];

/** Each with the result of best play, and the moves of one best line. */
export const ENDGAMES: { name: string; about: string | null; result: string; key: string; moves: string[] }[];

/** Fragments of SVG and their measures, from patchwork_ref/render/art.py. */
export const ART: {
  cell: number;
  margin: number;
  /** The attributes that every picture has. */
  pen: string;
  quilt: string;
  /** By the patch's id and its cells, as they lie in the corner. */
  patches: Record<string, string>;
  leather: string;
  /** One cell of a piece that is not known. */
  cloth: string;
  looseLeather: string;
  tokens: string[];
  stacked: [number, number][];
  neutral: string;
  tile: string;
  button: string;
  hourglass: string;
  cross: string;
  /** With `{}` in place of the path. */
  marked: string;
  journey: string;
  tracks: Record<string, { picture: string; width: number; height: number }>;
  spaces: { middle: [number, number]; path: string }[];
};
