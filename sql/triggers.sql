-- Gives a resource a new random stamp whenever one of its rows changes, which is how caches learn
-- of it. A counter would not do: after a rollback it could repeat for other contents.
-- {kind} stands for each kind of resource.

DROP TRIGGER IF EXISTS {schema}.sts_{kind}_insert;
CREATE TRIGGER {schema}.sts_{kind}_insert AFTER INSERT ON sts_{kind} BEGIN
  INSERT INTO sts_resources (kind, name, stamp) VALUES ('{kind}', NEW.resource, random())
  ON CONFLICT (kind, name) DO UPDATE SET stamp = excluded.stamp;
END;

DROP TRIGGER IF EXISTS {schema}.sts_{kind}_update;
CREATE TRIGGER {schema}.sts_{kind}_update AFTER UPDATE ON sts_{kind} BEGIN
  INSERT INTO sts_resources (kind, name, stamp) VALUES ('{kind}', NEW.resource, random())
  ON CONFLICT (kind, name) DO UPDATE SET stamp = excluded.stamp;
  UPDATE sts_resources SET stamp = random()
  WHERE OLD.resource <> NEW.resource AND kind = '{kind}' AND name = OLD.resource;
END;

DROP TRIGGER IF EXISTS {schema}.sts_{kind}_delete;
CREATE TRIGGER {schema}.sts_{kind}_delete AFTER DELETE ON sts_{kind} BEGIN
  UPDATE sts_resources SET stamp = random() WHERE kind = '{kind}' AND name = OLD.resource;
END;

-- Rows may have changed unseen while a trigger was missing.
UPDATE {schema}.sts_resources SET stamp = random() WHERE kind = '{kind}';
INSERT OR IGNORE INTO {schema}.sts_resources (kind, name, stamp)
SELECT '{kind}', resource, random() FROM {schema}.sts_{kind} GROUP BY resource;
