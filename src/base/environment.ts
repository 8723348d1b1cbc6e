/** A caller's environment variables. Only the doors read `process.env`; everything below is handed one of these. */
export type Environment = Readonly<Record<string, string | undefined>>;

/** Reports what a slow call is doing, in one short line. */
export type Progress = (message: string) => void;
