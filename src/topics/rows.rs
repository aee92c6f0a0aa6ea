//! The rows of a table, and their topics within each group.

use super::partition::NONE;
use super::pipeline::{self, TopicOptions};
use super::texts::TopicTexts;
use crate::Result;
use crate::documents::{DocumentReader, MaskedRows, every_so_often};
use crate::runtime::memory;
use std::cmp::Reverse;

/// Rows, numbered from 0 as they are added.
pub(crate) struct TopicRows {
    reader: DocumentReader,
    rows: MaskedRows,
    groups: Vec<u32>,
    masked: String,
}

pub(crate) struct Topic {
    /// From 1, the largest first.
    pub number: usize,
    pub name: String,
    /// Its rows.
    pub size: usize,
}

pub(crate) struct Topics {
    topics: Vec<Topic>,
    /// The place of each row's topic, and how typical the row is of it.
    of_row: Vec<(u32, f32)>,
}

impl Topics {
    /// The topic of a row, and how typical the row is of it, from 0 to 1.
    pub fn of(&self, row: u32) -> Option<(&Topic, f64)> {
        let (topic, typicality) = self.of_row[row as usize];
        Some((self.topics.get(topic as usize)?, typicality.into()))
    }
}

impl TopicRows {
    pub fn new(reader: DocumentReader) -> Self {
        Self {
            reader,
            rows: MaskedRows::default(),
            groups: Vec::new(),
            masked: String::new(),
        }
    }

    /// Adds a row, which shares topics only with rows of its `group`. An unreadable one is not added.
    pub fn add(&mut self, source: &[u8], group: u32) -> Result<()> {
        self.reader.mask(source, &mut self.masked, |_| ())?;
        self.rows.push(&self.masked)?;
        memory::push(&mut self.groups, group)
    }

    /// Finds the topics of each group as if it were a table of its own. `tick` is called many
    /// times a second with the share of the work that is done.
    pub fn topics(
        self,
        options: &TopicOptions,
        tick: &mut dyn FnMut(f64) -> Result<()>,
    ) -> Result<Topics> {
        let Self {
            mut reader,
            rows,
            groups,
            ..
        } = self;
        let text = |row: &u32| rows.text_of_row[*row as usize];
        let mut order = memory::collect(0..groups.len() as u32)?;
        order.sort_unstable_by_key(|row| (groups[*row as usize], rows.hashes[text(row) as usize]));

        let (mut topics, mut of_row) = (Vec::new(), memory::filled((NONE, 0.0), order.len())?);
        let (mut done, mut ranked) = (0, Vec::new());
        for group in order.chunk_by(|&a, &b| groups[a as usize] == groups[b as usize]) {
            let copies = || group.chunk_by(|a, b| text(a) == text(b));
            let distinct =
                copies().map(|copies| (rows.text(text(&copies[0])), copies.len() as u32));
            let tick = &mut |share: f64| {
                tick((done as f64 + share * group.len() as f64) / order.len() as f64)
            };
            let (texts, text_of) = TopicTexts::new(
                &mut reader,
                &memory::collect(distinct)?,
                &mut every_so_often(|| tick(0.0)),
            )?;
            let found = pipeline::find(&mut reader, &texts, options, tick)?;
            for (copies, text) in copies().zip(text_of) {
                if let Some(&topic) = found.topic_of.get(text as usize).filter(|&&it| it != NONE) {
                    let fate = (topics.len() as u32 + topic, found.typicality[text as usize]);
                    copies.iter().for_each(|&row| of_row[row as usize] = fate);
                }
            }
            let group_hash = rows.hashes[text(&group[0]) as usize];
            for (name, size) in found.names.into_iter().zip(found.sizes) {
                memory::push(&mut ranked, (Reverse(size), group_hash, topics.len()))?;
                memory::push(
                    &mut topics,
                    Topic {
                        number: 0,
                        name,
                        size,
                    },
                )?;
            }
            done += group.len();
        }
        ranked.sort_unstable();
        (1..)
            .zip(ranked)
            .for_each(|(number, topic)| topics[topic.2].number = number);
        Ok(Topics { topics, of_row })
    }
}
