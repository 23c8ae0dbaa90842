declare module "pgpass" {
  export default function pgpass(
    server: { host: string; port: number; database: string; user: string },
    found: (password: string | undefined) => void,
  ): void;
}
