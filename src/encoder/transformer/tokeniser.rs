//! A model's own tokeniser, and the passages into which it cuts a long text.
//!
//! `tokenizer.json` is a small program, and may come from a stranger's database. So only the steps
//! that BERT models use are allowed, and nothing that could make a text or a table grow without bound.

use crate::encoder::config::{Config, Prefixes, Role};
use crate::error::{Result, excerpt, invalid};
use crate::runtime::memory;
use base64::Engine;
use serde_json::{Value, json};
use tokenizers::{EncodeOptions, Tokenizer};

pub(super) const PART: &str = "tokenizer";
pub(super) const MOST_BYTES: usize = 32 << 20;
/// A text is tokenised in stretches of so many bytes, since some steps take time as their square.
const STRETCH: usize = 4 << 10;
const LONGEST_PIECE: usize = 256;
const MOST_PIECE_BYTES: usize = 8 << 20;
const MOST_ADDED_TOKENS: usize = 1000;
const MOST_STEPS: usize = 4;
const NORMALISERS: [&str; 9] = [
    "BertNormalizer",
    "Precompiled",
    "Lowercase",
    "Strip",
    "StripAccents",
    "NFC",
    "NFD",
    "NFKC",
    "NFKD",
];
const SPLITTERS: [&str; 4] = [
    "BertPreTokenizer",
    "Metaspace",
    "Whitespace",
    "WhitespaceSplit",
];

pub(super) struct Tokeniser {
    inner: Tokenizer,
    /// The tokens before and after a passage.
    marks: [u32; 2],
    prefixes: Prefixes<Vec<u32>>,
    vocabulary: usize,
    tokens: usize,
    lower_case: bool,
}

impl Tokeniser {
    pub fn new(json: &[u8], config: &Config) -> Result<Self> {
        Self::read(json, config).map_err(|error| error.at("tokenizer.json"))
    }

    fn read(json: &[u8], config: &Config) -> Result<Self> {
        if json.len() > MOST_BYTES {
            return Err(invalid!("over the limit of 32 MB"));
        }
        memory::headroom(48 * json.len())?;
        let mut file: Value = serde_json::from_slice(json).map_err(|error| invalid!("{error}"))?;
        let marks = marks(&file["post_processor"]).ok_or_else(|| {
            invalid!("its post_processor must put one token before a text and one after it")
        })?;
        check_steps(&file["normalizer"], "normalizers", &NORMALISERS)?;
        check_steps(&file["pre_tokenizer"], "pretokenizers", &SPLITTERS)?;
        memory::headroom(200 * piece_bytes(&file, config.vocabulary)?)?;
        let mut kept = json!({"version": "1.0"});
        for key in ["added_tokens", "normalizer", "pre_tokenizer", "model"] {
            kept[key] = file[key].take();
        }
        let inner = tokenizers::from_str(&kept.to_string());
        let mut tokeniser = Self {
            inner: inner.map_err(|error| invalid!("{:.200}", error.to_string()))?,
            marks,
            prefixes: Prefixes::default(),
            vocabulary: config.vocabulary,
            tokens: config.tokens,
            lower_case: config.lower_case,
        };
        tokeniser.check_ids(&marks)?;
        let [query, passage] = [Role::Query, Role::Passage]
            .map(|role| tokeniser.ids(config.prefixes.of(role), &mut || Ok(())));
        let (query, passage) = (query?, passage?);
        if 2 * query.len().max(passage.len()) > config.tokens {
            return Err(invalid!("a prefix takes over half of a passage"));
        }
        tokeniser.prefixes = Prefixes { query, passage };
        Ok(tokeniser)
    }

    fn check_ids(&self, ids: &[u32]) -> Result<()> {
        match ids.iter().find(|&&id| id as usize >= self.vocabulary) {
            Some(id) => Err(invalid!("the model has no vector for the token {id}")),
            None => Ok(()),
        }
    }

    fn ids(&self, mut text: &str, tick: &mut dyn FnMut() -> Result<()>) -> Result<Vec<u32>> {
        let mut ids = Vec::new();
        while !text.is_empty() {
            let mut end = text.len();
            if end > STRETCH {
                tick()?;
                end = (0..STRETCH)
                    .rfind(|&at| text.is_char_boundary(at))
                    .unwrap_or(0);
                end = text[..end]
                    .rfind(char::is_whitespace)
                    .filter(|&at| at > 0)
                    .unwrap_or(end);
            }
            let stretch = match self.lower_case {
                true => text[..end].to_lowercase(),
                false => text[..end].to_owned(),
            };
            let encoded = self.inner.encode(stretch, &EncodeOptions::no_specials());
            for encoding in encoded
                .wait()
                .map_err(|error| invalid!("{:.200}", error.to_string()))?
            {
                self.check_ids(encoding.ids())?;
                // No honest tokeniser makes so many, and each costs the network's time.
                if encoding.len() > 8 * end + 8 {
                    return Err(invalid!("the tokeniser makes too many tokens of a text"));
                }
                memory::extend(&mut ids, encoding.ids())?;
            }
            text = &text[end..];
        }
        Ok(ids)
    }

    /// Shows `take` the tokens of each passage. They are as few as can be, and of one length.
    pub fn passages(
        &self,
        text: &str,
        role: Role,
        tick: &mut dyn FnMut() -> Result<()>,
        mut take: impl FnMut(&[u32]) -> Result<()>,
    ) -> Result<()> {
        let (ids, prefix) = (self.ids(text, tick)?, self.prefixes.of(role));
        let count = ids.len().div_ceil(self.tokens - 2 - prefix.len()).max(1);
        (0..count).try_for_each(|at| {
            let own = &ids[at * ids.len() / count..(at + 1) * ids.len() / count];
            take(&[&self.marks[..1], prefix, own, &self.marks[1..]].concat())
        })
    }
}

/// The ids that a post-processor puts before and after a single text.
fn marks(processor: &Value) -> Option<[u32; 2]> {
    let ids = match processor["single"].as_array().map(Vec::as_slice) {
        Some([first, _, last]) => [first, last].map(|mark| {
            let name = mark["SpecialToken"]["id"].as_str().unwrap_or_default();
            &processor["special_tokens"][name]["ids"][0]
        }),
        _ => ["cls", "sep"].map(|name| &processor[name][1]),
    };
    let [first, last] = ids.map(|id| u32::try_from(id.as_u64()?).ok());
    Some([first?, last?])
}

/// Checks one step, or those that a sequence lists under `key`.
fn check_steps(stage: &Value, key: &str, allowed: &[&str]) -> Result<()> {
    let steps = match stage[key].as_array() {
        _ if stage.is_null() => &[],
        Some(steps) if stage["type"] == "Sequence" => &steps[..],
        _ => std::slice::from_ref(stage),
    };
    if steps.len() > MOST_STEPS {
        return Err(invalid!("it has over {MOST_STEPS} {key}"));
    }
    for (at, step) in steps.iter().enumerate() {
        let kind = step["type"].as_str().unwrap_or_default();
        if !allowed.contains(&kind) || steps[..at].iter().any(|it| it["type"] == kind) {
            return Err(invalid!("the step {} is not supported", excerpt(kind)));
        } else if kind == "Precompiled" && !is_tame(&step["precompiled_charsmap"]) {
            return Err(invalid!("its precompiled_charsmap is damaged"));
        }
    }
    Ok(())
}

/// Whether SentencePiece's map of characters is whole, and replaces none by a long text. It holds
/// the size of a trie, the trie, and the replacements with a zero after each.
fn is_tame(map: &Value) -> bool {
    let bytes = base64::prelude::BASE64_STANDARD.decode(map.as_str().unwrap_or_default());
    let bytes = bytes.unwrap_or_default();
    let replacements = (bytes.split_first_chunk())
        .and_then(|(size, rest)| rest.get(u32::from_le_bytes(*size) as usize / 4 * 4..));
    replacements.is_some_and(|all| all.split(|&byte| byte == 0).all(|it| it.len() <= 64))
}

/// The bytes of all the pieces, if each is short and has one of the model's vectors.
fn piece_bytes(file: &Value, vocabulary: usize) -> Result<usize> {
    let (model, mut bytes) = (&file["model"], 0);
    let mut count = |piece: Option<&str>, id: Option<u64>| {
        bytes += piece.map_or(0, str::len);
        piece.is_some_and(|it| it.len() <= LONGEST_PIECE)
            && id.is_some_and(|id| id < vocabulary as u64)
    };
    let is_whole = match (model["type"].as_str(), &model["vocab"]) {
        (Some("WordPiece") | None, Value::Object(ids)) if model["merges"].is_null() => {
            let prefix = model["continuing_subword_prefix"].as_str();
            count(prefix.or(Some("")), Some(0))
                && model["max_input_chars_per_word"].as_u64() <= Some(LONGEST_PIECE as u64)
                && ids
                    .iter()
                    .all(|(piece, id)| count(Some(piece), id.as_u64()))
        }
        (Some("Unigram") | None, Value::Array(pieces)) => {
            (pieces.iter().zip(0..)).all(|(piece, id)| count(piece[0].as_str(), Some(id)))
        }
        _ => return Err(invalid!("its model must be WordPiece or Unigram")),
    };
    let added = file["added_tokens"]
        .as_array()
        .map_or(&[][..], Vec::as_slice);
    let is_whole = is_whole
        && added.len() <= MOST_ADDED_TOKENS
        && added.iter().all(|token| {
            let content = token["content"].as_str().filter(|it| !it.is_empty());
            count(content, token["id"].as_u64())
        });
    match is_whole && bytes <= MOST_PIECE_BYTES {
        true => Ok(bytes),
        false => Err(invalid!(
            "its vocabulary is damaged, or does not fit the model's {vocabulary} vectors"
        )),
    }
}
