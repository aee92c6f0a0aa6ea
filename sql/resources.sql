-- The resource tables, format version 1. {schema} stands for the database that holds them.
-- A blank line parts the statements.

CREATE TABLE IF NOT EXISTS {schema}.sts_resources (
  kind TEXT NOT NULL,
  name TEXT NOT NULL,
  stamp INTEGER NOT NULL,
  format_version INTEGER,
  PRIMARY KEY (kind, name),
  CONSTRAINT "that resource name is reserved for a built-in" CHECK (
    name <> 'wordnet' AND name <> 'english' AND name <> 'english33'
    AND name <> 'glosses' AND name <> 'builtin'
  )
) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS {schema}.sts_paraphrases (
  resource TEXT NOT NULL DEFAULT 'default',
  a TEXT NOT NULL,
  b TEXT NOT NULL,
  UNIQUE (resource, a, b) ON CONFLICT IGNORE
);

CREATE TABLE IF NOT EXISTS {schema}.sts_stopwords (
  resource TEXT NOT NULL DEFAULT 'default',
  word TEXT NOT NULL,
  UNIQUE (resource, word) ON CONFLICT IGNORE
);

CREATE TABLE IF NOT EXISTS {schema}.sts_vectors (
  resource TEXT NOT NULL,
  word TEXT NOT NULL,
  vector BLOB NOT NULL,
  UNIQUE (resource, word)
);

CREATE TABLE IF NOT EXISTS {schema}.sts_unigrams (
  resource TEXT NOT NULL,
  word TEXT NOT NULL,
  count INTEGER NOT NULL,
  PRIMARY KEY (resource, word)
) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS {schema}.sts_trigrams (
  resource TEXT NOT NULL,
  first TEXT NOT NULL,
  last TEXT NOT NULL,
  count INTEGER NOT NULL,
  PRIMARY KEY (resource, first, last)
) WITHOUT ROWID;

-- A database of this format may lack the next three, which earlier releases did not have.
CREATE TABLE IF NOT EXISTS {schema}.sts_distinctions (
  resource TEXT NOT NULL DEFAULT 'default',
  a TEXT NOT NULL,
  b TEXT NOT NULL,
  UNIQUE (resource, a, b) ON CONFLICT IGNORE
);

CREATE TABLE IF NOT EXISTS {schema}.sts_models (
  resource TEXT NOT NULL,
  feature TEXT NOT NULL,
  weight REAL NOT NULL,
  PRIMARY KEY (resource, feature)
) WITHOUT ROWID;

-- The parts of each sentence encoder. src/encoder describes their bytes.
CREATE TABLE IF NOT EXISTS {schema}.sts_encoders (
  resource TEXT NOT NULL,
  part TEXT NOT NULL,
  data BLOB NOT NULL,
  UNIQUE (resource, part)
);

-- Finds a resource's earliest vectors, which set its dimension.
CREATE INDEX IF NOT EXISTS {schema}.sts_vectors_by_age ON sts_vectors (resource);

-- Finds a resource's largest count.
CREATE INDEX IF NOT EXISTS {schema}.sts_unigrams_by_count ON sts_unigrams (resource, count);

INSERT OR IGNORE INTO {schema}.sts_resources VALUES ('catalogue', 'sts', 0, 1);
