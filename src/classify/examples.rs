//! The labelled examples, each distinct one held once.

use super::features::RowText;
use crate::error::{Result, invalid};
use crate::runtime::memory::{self, FlatLists};
use crate::text::Key;

const MAX_EXAMPLES: usize = 200_000;
const MAX_LABELS: u32 = 10_000;

#[derive(Clone, Copy)]
pub(super) struct Example {
    pub label: u32,
    pub hash: Key,
    /// The caller's number for the first of its copies, and how many there are.
    pub source: u32,
    pub copies: u32,
    text: u32,
}

#[derive(Default)]
pub(super) struct Examples {
    pub list: Vec<Example>,
    /// The masked name of each label.
    pub names: Vec<String>,
    /// The numbers and ids that occur in the examples.
    pub variables: foldhash::HashSet<Key>,
    texts: FlatLists<u8>,
    places: foldhash::HashMap<(Key, u32), u32>,
    added: u32,
}

impl Examples {
    pub fn push_label(&mut self, name: &str) -> Result<()> {
        if self.names.len() == MAX_LABELS as usize {
            return Err(invalid!("over the limit of 10,000 labels"));
        }
        memory::push(&mut self.names, name.into())
    }

    /// Adds an example of the last label.
    pub fn push(&mut self, text: &str) -> Result<()> {
        let (hash, label) = (Key::of(text), self.names.len() as u32 - 1);
        let (next, source) = (self.list.len() as u32, self.added);
        memory::reserve_key(&mut self.places)?;
        let place = *self.places.entry((hash, label)).or_insert(next);
        if place == next {
            if self.list.len() == MAX_EXAMPLES {
                return Err(invalid!("over the limit of 200,000 different examples"));
            }
            self.texts.push(text.as_bytes())?;
            memory::push(
                &mut self.list,
                Example {
                    label,
                    hash,
                    source,
                    copies: 0,
                    text: next,
                },
            )?;
            for variable in RowText::of(text).variables() {
                self.variables.try_reserve(1).map_err(memory::exhausted)?;
                self.variables.insert(variable);
            }
        }
        self.list[place as usize].copies += 1;
        self.added += 1;
        Ok(())
    }

    pub fn text(&self, example: &Example) -> &str {
        str::from_utf8(self.texts.of(example.text)).unwrap_or_default()
    }
}
