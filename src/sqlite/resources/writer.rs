//! Writes the entries of one resource to its tables.

use super::catalogue::altered;
use super::kind::ResourceKind::{self, *};
use super::store;
use super::tables::Tables;
use crate::error::{Result, excerpt, invalid};
use crate::formats::import::{ListItem, NgramCounts};
use crate::runtime::allowance::Allowance;
use crate::sqlite::host::Host;
use crate::text::Key;
use rusqlite::{Params, Statement, ToSql};

struct Inserts<'a>(Vec<(ResourceKind, Statement<'a>)>);

impl Inserts<'_> {
    /// Whether the statement of the first of `kinds` that is being written changed a row.
    fn run(&mut self, kinds: &[ResourceKind], row: impl Params) -> Result<bool> {
        let insert = self.0.iter_mut().find(|insert| kinds.contains(&insert.0));
        let (_, insert) = insert.ok_or_else(|| invalid!("an entry of the wrong kind"))?;
        Ok(insert.execute(row)? > 0)
    }
}

pub struct Writer<'a> {
    name: &'a str,
    /// One for each kind that it writes.
    inserts: Inserts<'a>,
    replace_vector: Statement<'a>,
    dimension: Option<usize>,
    /// The words whose vectors came from a spelling with capitals, and yield to a lower-case one.
    from_capitals: foldhash::HashSet<Key>,
    bytes: Vec<u8>,
    tally: NgramCounts,
    allowance: Allowance,
}

impl<'a> Writer<'a> {
    /// Enters the resource in the catalogue under each of `kinds`, even if it gets no rows.
    pub fn new(
        host: &'a Host,
        tables: &Tables,
        kinds: &[ResourceKind],
        name: &'a str,
    ) -> Result<Self> {
        let schema = &tables.schema;
        for &kind in kinds {
            let rival = match kind {
                Vectors => [Unigrams, Trigrams].as_slice(),
                Unigrams | Trigrams => &[Vectors],
                _ => &[],
            };
            for &rival in rival {
                if tables.stamp(host, rival, name)?.is_some() {
                    return Err(invalid!(
                        "{} already holds {}; choose another name",
                        excerpt(name),
                        rival.name()
                    ));
                }
            }
            let sql = format!(
                "INSERT OR IGNORE INTO {schema}.sts_resources (kind, name, stamp) VALUES (?1, ?2, random())"
            );
            host.execute(&sql, (kind.name(), name))?;
        }
        let prepare = |sql: String| host.prepare(&sql).map_err(altered(host, &sql));
        let insert = |&kind: &ResourceKind| {
            let (table, rest) = (kind.table(), insertion(kind, schema));
            Ok((
                kind,
                prepare(format!("INSERT INTO {schema}.{table} {rest}"))?,
            ))
        };
        Ok(Self {
            name,
            inserts: Inserts(kinds.iter().map(insert).collect::<Result<_>>()?),
            replace_vector: prepare(format!(
                "UPDATE {schema}.sts_vectors SET vector = ?3 WHERE resource = ?1 AND word = ?2"
            ))?,
            dimension: store::dimension(host, tables, name)?,
            from_capitals: Default::default(),
            bytes: Vec::new(),
            tally: NgramCounts::default(),
            allowance: Allowance::default(),
        })
    }

    /// Writes an entry. If that adds nothing, tells why.
    pub fn write<'e>(&mut self, entry: ListItem<'e>) -> Result<Option<&'e str>> {
        let held = self.tally.bytes() + 20 * self.from_capitals.len();
        self.allowance.spend_beside(2048, held)?;
        let added = match entry {
            ListItem::Skipped(reason) => return Ok(Some(reason)),
            ListItem::Blank => true,
            ListItem::Pair(a, b) => self
                .inserts
                .run(&[Paraphrases, Distinctions], (self.name, a, b))?,
            ListItem::Stopword(word) => self.inserts.run(&[Stopwords], (self.name, word))?,
            ListItem::Vector {
                word,
                was_lower_case,
                values,
            } => self.write_vector(word, was_lower_case, values)?,
            ListItem::Unigram(word, count) => self.tally.add_unigram(word, count).map(|()| true)?,
            ListItem::Trigram(first, last, count) => {
                self.tally.add_trigram(first, last, count).map(|()| true)?
            }
        };
        self.flush_if_full()?;
        Ok((!added).then_some("already in the resource"))
    }

    fn write_vector(&mut self, word: &str, was_lower_case: bool, values: &[f32]) -> Result<bool> {
        let expected = *self.dimension.get_or_insert(values.len());
        if values.len() != expected {
            let (word, name) = (excerpt(word), excerpt(self.name));
            return Err(invalid!(
                "the vector of {word} has {} dimensions, but those of {name} have {expected}",
                values.len()
            ));
        }
        self.bytes.clear();
        self.bytes
            .extend(values.iter().flat_map(|value| value.to_le_bytes()));
        let row = (self.name, word, &self.bytes);
        let added = self.inserts.run(&[Vectors], row)?;
        if added && !was_lower_case {
            self.from_capitals.insert(Key::of(word));
        } else if was_lower_case && self.from_capitals.remove(&Key::of(word)) {
            self.replace_vector.execute(row)?;
        }
        Ok(added)
    }

    /// Counts the words and trigrams of a text.
    pub fn count(&mut self, text: &str) -> Result<()> {
        // At worst every few bytes bring a new word and a new trigram.
        (self.allowance).spend_beside(40 * text.len(), self.tally.bytes())?;
        self.tally.add_text(text);
        self.flush_if_full()
    }

    fn flush_if_full(&mut self) -> Result<()> {
        if self.tally.is_full() {
            self.flush()
        } else {
            Ok(())
        }
    }

    /// Adds the counts in memory to the tables.
    pub fn flush(&mut self) -> Result<()> {
        self.tally.drain(|words, count| {
            let kind = if words.len() == 1 { Unigrams } else { Trigrams };
            let count = count as i64;
            let row = [&self.name as &dyn ToSql, &count]
                .into_iter()
                .chain(words.iter().map(|word| word as _));
            match self.inserts.run(&[kind], rusqlite::params_from_iter(row))? {
                false => Err(invalid!(
                    "the count of {} would be over 63 bits",
                    excerpt(&words.join(" "))
                )),
                true => Ok(()),
            }
        })
    }
}

fn insertion(kind: ResourceKind, schema: &str) -> String {
    // SQLite would turn a sum that overflows into a REAL.
    let add = "DO UPDATE SET count = count + ?2 WHERE count <= 9223372036854775807 - ?2";
    match kind {
        Paraphrases | Distinctions => format!(
            "(resource, a, b) SELECT ?1, ?2, ?3 WHERE NOT EXISTS
             (SELECT 1 FROM {schema}.{} WHERE resource = ?1 AND a = ?3 AND b = ?2)",
            kind.table()
        ),
        Models => "(resource, feature, weight) VALUES (?1, ?2, ?3)".into(),
        Encoders => "(resource, part, data) VALUES (?1, ?2, ?3)".into(),
        Stopwords => "(resource, word) VALUES (?1, ?2)".into(),
        Vectors => "(resource, word, vector) VALUES (?1, ?2, ?3) ON CONFLICT DO NOTHING".into(),
        Unigrams => format!(
            "(resource, count, word) VALUES (?1, ?2, ?3) ON CONFLICT (resource, word) {add}"
        ),
        Trigrams => {
            format!(
                "(resource, count, first, last) VALUES (?1, ?2, ?3, ?4) ON CONFLICT (resource, first, last) {add}"
            )
        }
    }
}
