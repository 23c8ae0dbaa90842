// The build replaces this file with a bundle of just these, since all of zod/mini takes ten times as long to load.
export {
  _default as withDefault,
  array,
  enum,
  gte,
  literal,
  lte,
  nullable,
  number,
  object,
  pipe,
  record,
  refine,
  regex,
  string,
  stringbool,
  transform,
  union,
} from "zod/mini";
export type { ZodMiniType } from "zod/mini";
