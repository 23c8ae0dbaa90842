export const RELEASED_FORMATS = [1];
