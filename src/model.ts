/** Response headers by lower-case name. Values are latin1, as on the wire, and a repeated header is an array. */
export type Headers = Readonly<Record<string, string | readonly string[] | undefined>>;
