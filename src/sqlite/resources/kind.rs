//! The kinds of resource, and the names that one may have.

use crate::error::{Result, excerpt, invalid};

/// The names of the built-in resources, which no table row may take.
pub const RESERVED: [&str; 5] = ["wordnet", "english", "english33", "glosses", "builtin"];

/// A kind of resource, each in the table `sts_<name>`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ResourceKind {
    Paraphrases,
    Stopwords,
    Vectors,
    Unigrams,
    Trigrams,
    Distinctions,
    Models,
    Encoders,
}

impl ResourceKind {
    pub const ALL: [Self; 8] = [
        Self::Paraphrases,
        Self::Stopwords,
        Self::Vectors,
        Self::Unigrams,
        Self::Trigrams,
        Self::Distinctions,
        Self::Models,
        Self::Encoders,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Paraphrases => "paraphrases",
            Self::Stopwords => "stopwords",
            Self::Vectors => "vectors",
            Self::Unigrams => "unigrams",
            Self::Trigrams => "trigrams",
            Self::Distinctions => "distinctions",
            Self::Models => "models",
            Self::Encoders => "encoders",
        }
    }

    pub fn table(self) -> String {
        format!("sts_{}", self.name())
    }

    /// Whether a whole database may lack its table, as one written by an earlier release does.
    /// It then has no resource of this kind, and gains the table when it is next written.
    pub fn is_optional(self) -> bool {
        matches!(self, Self::Distinctions | Self::Models | Self::Encoders)
    }
}

/// Refuses a name that a resource in tables cannot have.
pub fn check_name(name: &str) -> Result<()> {
    if RESERVED.contains(&name) {
        return Err(invalid!(
            "the name {} is reserved for a built-in resource",
            excerpt(name)
        ));
    }
    if name.trim().is_empty() || name.len() > 200 {
        return Err(invalid!("a resource name must have 1 to 200 bytes"));
    }
    Ok(())
}
