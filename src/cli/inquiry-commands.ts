export const INQUIRY_COMMANDS = [] as const;
