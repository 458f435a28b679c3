export const modelRefusals = `
  -- Working state: what each model has refused in a request, so that it is not sent again.
  CREATE TABLE model_refusals (
    provider TEXT NOT NULL,
    model TEXT NOT NULL,
    refusals TEXT NOT NULL,
    PRIMARY KEY (provider, model)
  ) STRICT;
`
