//! What all fields share: levels of agreement, and the comparison vector that is made of them.

use super::kind::ColumnKind;
use crate::error::Result;
use crate::records::cells::Cells;
use crate::runtime::memory;
use crate::runtime::threads::StopSignal;
use smallvec::SmallVec;

/// What a level says of identity, for the rules in `linkage::rules`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Sense {
    Same,
    Near,
    Unclear,
    Differs,
    /// A difference that no slip explains.
    Excludes,
    /// A row has no value.
    #[default]
    Missing,
}

/// One way in which two values can compare, with what is believed of it before a table is seen.
#[derive(Debug)]
pub(crate) struct Level {
    /// The aspect and the level in words. Stored models refer to it, so it must not change.
    pub term: &'static str,
    pub sense: Sense,
    /// Its probability in a match, in a random pair, and between relatives: two people of one
    /// household, two companies of one group, or two payments to one payee.
    pub m: f64,
    pub u: f64,
    pub relatives: f64,
    /// The most by which it may multiply the odds of a match.
    pub limit: f64,
}

/// Declares the levels of an aspect, the closest first, each as
/// `Variant(name, sense, m, u, relatives)` with an optional limit at the end.
macro_rules! levels {
    ($(#[$about:meta])* $set:ident $aspect:literal { $(
        $(#[$doc:meta])*
        $level:ident($name:literal, $sense:ident, $m:literal, $u:literal, $relatives:literal $(, $limit:literal)?),
    )* }) => {
        $(#[$about])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        enum $set { $($(#[$doc])* $level,)* }

        impl $set {
            const LEVELS: &[super::level::Level] = &[$(super::level::Level {
                term: concat!($aspect, ": ", $name),
                sense: super::level::Sense::$sense,
                m: $m,
                u: $u,
                relatives: $relatives,
                limit: [$($limit,)? f64::MAX][0],
            }),*];

            fn outcome(self) -> super::level::Outcome {
                super::level::Outcome {
                    level: self as u8,
                    sense: Self::LEVELS[self as usize].sense,
                    ..Default::default()
                }
            }
        }
    };
}
pub(super) use levels;

/// How two rows compare in one aspect. The default is that a value is missing.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Outcome {
    pub level: u8,
    pub sense: Sense,
    /// The term frequency: how many rows hold what the two share. 0 if that does not apply.
    pub holders: u32,
    /// Whether the two only come near the value that `holders` counts.
    pub is_approximate: bool,
}

impl Outcome {
    pub fn held_by(self, holders: u32) -> Self {
        Self { holders, ..self }
    }

    /// Makes it count for no more than full agreement on a value of so many holders.
    pub fn near(self, holders: u32) -> Self {
        Self {
            holders,
            is_approximate: true,
            ..self
        }
    }
}

/// An outcome for each aspect of each field, in order.
pub(crate) type ComparisonVector = SmallVec<[Outcome; 16]>;

/// The part that an aspect plays in the rules.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum FieldRole {
    GivenName,
    MiddleName,
    Surname,
    Generation,
    Sex,
    Organisation,
    Address,
    Area,
    BirthDate,
    Phone,
    Email,
    Identifier,
    Code,
    Day,
    Amount,
    Text,
    Reference,
    Category,
}

impl FieldRole {
    pub const COUNT: usize = Self::Category as usize + 1;
}

/// One thing that a field compares. A name has several: the given name, the surname and more.
#[derive(Debug, Clone)]
pub(crate) struct Aspect {
    pub role: FieldRole,
    pub levels: &'static [Level],
    pub columns: Vec<usize>,
}

/// The blocking keys of one row. Rows are compared only if they share some.
#[derive(Default)]
pub(crate) struct BlockingKeys(pub SmallVec<[u32; 24]>);

impl BlockingKeys {
    /// Adds a key, unless `value` is 0 for missing. `sort` parts keys of different meanings.
    pub fn add(&mut self, sort: usize, value: impl Into<u64>) {
        let value = value.into();
        if value != 0 {
            let mixed = (value ^ (sort as u64) << 56).wrapping_mul(0x9E37_79B9_7F4A_7C15);
            self.0.push((mixed >> 32) as u32);
        }
    }
}

pub(crate) trait Field: Send + Sync {
    fn aspects(&self) -> Vec<Aspect>;

    /// Adds an outcome for each aspect.
    fn compare(&self, rows: [usize; 2], vector: &mut ComparisonVector);

    fn blocking_keys(&self, row: usize, keys: &mut BlockingKeys);
}

/// The columns that one field is read from.
pub(super) struct Source<'a, 'b> {
    pub cells: &'a Cells,
    /// Of all the table's columns.
    pub kinds: &'a [ColumnKind],
    pub columns: &'a [usize],
    pub stop: &'a mut StopSignal<'b>,
}

impl<'a> Source<'a, '_> {
    /// A value for each row, from its number and the kinds and texts of its cells that are not blank.
    pub fn map<T>(
        &mut self,
        mut read: impl FnMut(usize, &[(ColumnKind, &'a str)]) -> Result<T>,
    ) -> Result<Vec<T>> {
        let (mut values, mut texts) = (Vec::new(), Vec::new());
        memory::reserve(&mut values, self.cells.rows())?;
        for row in 0..self.cells.rows() {
            if row % 256 == 0 {
                self.stop.check()?;
            }
            texts.clear();
            for &column in self.columns {
                let text = self.cells.start_of(row, column);
                texts.extend((!text.is_empty()).then_some((self.kinds[column], text)));
            }
            values.push(read(row, &texts)?);
        }
        Ok(values)
    }

    pub fn aspect(&self, role: FieldRole, levels: &'static [Level]) -> Aspect {
        Aspect {
            role,
            levels,
            columns: self.columns.to_vec(),
        }
    }
}
