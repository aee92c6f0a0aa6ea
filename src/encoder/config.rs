//! The shape of a stored encoder, and the limits that bound its time and memory.

use crate::error::{Result, excerpt, invalid};
use serde::{Deserialize, Serialize};
use std::fmt;

pub(super) const PART: &str = "config";
/// The version of the parts' layout.
pub(super) const FORMAT: u32 = 1;
/// The most tokens of a passage. Attention takes time as their square.
pub(super) const MOST_TOKENS: usize = 512;
const LONGEST_PREFIX: usize = 256;

/// What a text is to a model that tells questions from their answers. To compare two texts, both are queries.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Role {
    /// It gets one vector.
    Query,
    /// It gets one for each passage.
    Passage,
}

/// What a model wants before a text of each [`Role`].
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Prefixes<T> {
    pub query: T,
    pub passage: T,
}

impl<T> Prefixes<T> {
    pub fn of(&self, role: Role) -> &T {
        match role {
            Role::Query => &self.query,
            Role::Passage => &self.passage,
        }
    }
}

/// How the vectors of a passage's tokens become one.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Pooling {
    Mean,
    /// The vector of the first token.
    Cls,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Config {
    pub format: u32,
    pub vocabulary: usize,
    pub width: usize,
    pub inner_width: usize,
    pub layers: usize,
    pub heads: usize,
    /// The most that a passage has, with its prefix and the two that mark its ends.
    pub tokens: usize,
    pub epsilon: f32,
    pub pooling: Pooling,
    pub lower_case: bool,
    pub prefixes: Prefixes<String>,
}

impl Config {
    pub fn parse(json: &[u8]) -> Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            format: u32,
        }
        if let Ok(Header { format }) = serde_json::from_slice(json)
            && format != FORMAT
        {
            return Err(invalid!(
                "it has format version {format}, and this release reads {FORMAT}; upgrade sqlite-sts"
            ));
        }
        let config: Self =
            serde_json::from_slice(json).map_err(|_| invalid!("its config is damaged"))?;
        config.check().map(|()| config)
    }

    /// The limits admit BERT-large.
    pub fn check(&self) -> Result<()> {
        let sizes = [
            ("vocab_size", self.vocabulary, 1..=512_000),
            ("hidden_size", self.width, 1..=1024),
            ("intermediate_size", self.inner_width, 1..=4096),
            ("num_hidden_layers", self.layers, 1..=24),
            ("num_attention_heads", self.heads, 1..=32),
            ("max_seq_length", self.tokens, 16..=MOST_TOKENS),
        ];
        if let Some((name, size, range)) = sizes.iter().find(|it| !it.2.contains(&it.1)) {
            let (least, most) = (range.start(), range.end());
            return Err(invalid!(
                "{name} is {size}, and must be from {least} to {most}"
            ));
        }
        if !self.width.is_multiple_of(self.heads) {
            return Err(invalid!(
                "hidden_size is no multiple of num_attention_heads"
            ));
        } else if !(f32::MIN_POSITIVE..1.0).contains(&self.epsilon) {
            return Err(invalid!("layer_norm_eps must be between 0 and 1"));
        } else if self.prefixes.query.len().max(self.prefixes.passage.len()) > LONGEST_PREFIX {
            return Err(invalid!("a prefix may have {LONGEST_PREFIX} bytes"));
        }
        Ok(())
    }
}

impl fmt::Display for Config {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pooling = match self.pooling {
            Pooling::Mean => "mean",
            Pooling::Cls => "CLS",
        };
        let Self { width, tokens, .. } = self;
        write!(
            f,
            "{width} dimensions, {pooling} pooling, {tokens} tokens a passage"
        )?;
        match &self.prefixes {
            Prefixes { query, passage } if query.is_empty() && passage.is_empty() => Ok(()),
            Prefixes { query, passage } => {
                write!(f, ", prefixes {} and {}", excerpt(query), excerpt(passage))
            }
        }
    }
}
