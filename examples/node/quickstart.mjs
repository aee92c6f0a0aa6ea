import Database from "better-sqlite3";
import * as sts from "sqlite-sts";

const db = new Database(":memory:");
sts.load(db);

const score = db.prepare("SELECT sts_score(?, ?)").pluck();
console.log(score.get("A doctor bought a car.", "A physician purchased an automobile."));

db.exec(`CREATE TABLE notes(body);
  INSERT INTO notes VALUES ('I cannot log in.'), ('Where is my parcel?'), ('I can''t log in!')`);
const repeats = "SELECT id, kept_id FROM sts_groups('notes', 'body') WHERE id <> kept_id";
console.log(db.prepare(repeats).all());
