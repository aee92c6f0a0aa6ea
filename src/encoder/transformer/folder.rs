//! Reads the folder in which sentence-transformers keeps a model.

use super::{tokeniser, weights};
use crate::encoder::PartWriter;
use crate::encoder::config::{self, Config, Pooling, Prefixes};
use crate::error::{Result, excerpt, invalid};
use crate::runtime::memory;
use serde_json::Value;
use std::fs::File;
use std::io::Read;
use std::path::Path;

const WEIGHTS: &str = "model.safetensors";
const TOKENISER: &str = "tokenizer.json";
const NETWORK: &str = "config.json";
/// Guessing these would give other vectors than the model's makers get.
const POOLING: &str = "1_Pooling/config.json";
const MODULES: &str = "modules.json";
const LIMITS: &str = "sentence_bert_config.json";
const LARGEST_CONFIG: usize = 1 << 20;

struct Folder<'a>(&'a Path);

impl Folder<'_> {
    fn check(&self) -> Result<()> {
        if !self.0.is_dir() {
            return Err(invalid!(
                "no such folder; name the one that holds {WEIGHTS} and {TOKENISER}"
            ));
        }
        let needed = [WEIGHTS, TOKENISER, NETWORK, MODULES, LIMITS, POOLING];
        let missing = Vec::from_iter(needed.into_iter().filter(|name| !self.has(name)));
        match missing[..] {
            [] => Ok(()),
            _ => Err(invalid!(
                "the folder lacks {}; download a whole sentence-transformers model",
                missing.join(", ")
            )),
        }
    }

    /// Only a regular file will do: reading a pipe could wait for ever.
    fn has(&self, name: &str) -> bool {
        self.0.join(name).is_file()
    }

    fn open(&self, name: &str) -> Result<File> {
        File::open(self.0.join(name)).map_err(|error| invalid!("{name}: {error}"))
    }

    /// A text file as UTF-8, or so much of it as shows that it is too long.
    fn text(&self, name: &str, most: usize) -> Result<Vec<u8>> {
        let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
        let file = decoder.strip_bom(true).build(self.open(name)?);
        memory::headroom(2 * most)?;
        let mut bytes = Vec::new();
        let read = file.take(most as u64 + 1).read_to_end(&mut bytes);
        read.map(|_| bytes)
            .map_err(|error| invalid!("{name}: {error}"))
    }

    /// Null if there is no such file.
    fn json(&self, name: &str) -> Result<Value> {
        if !self.has(name) {
            return Ok(Value::Null);
        }
        memory::headroom(32 * LARGEST_CONFIG)?;
        let json = serde_json::from_slice(&self.text(name, LARGEST_CONFIG)?);
        json.map_err(|error| invalid!("{name}: {error}"))
    }

    fn config(&self, asked: Prefixes<Option<&str>>) -> Result<Config> {
        self.check()?;
        let (network, limits) = (self.json(NETWORK)?, self.json(LIMITS)?);
        let settings = [
            ("model_type", "", "bert"),
            ("hidden_act", "gelu", "gelu"),
            ("position_embedding_type", "absolute", "absolute"),
        ];
        for (key, default, wanted) in settings {
            let found = network[key].as_str().unwrap_or(default);
            if found != wanted {
                return Err(invalid!(
                    "{NETWORK}: {key} is {}, and only '{wanted}' is supported, as in all-MiniLM-L6-v2",
                    excerpt(found)
                ));
            }
        }
        let size = |key: &str| {
            let size = network[key].as_u64().and_then(|it| it.try_into().ok());
            size.ok_or_else(|| invalid!("{NETWORK}: {key} is missing"))
        };
        let positions: usize = size("max_position_embeddings")?;
        let limit = limits["max_seq_length"].as_u64().unwrap_or(u64::MAX);
        let own = self.prefixes(&network)?;
        let config = Config {
            format: config::FORMAT,
            vocabulary: size("vocab_size")?,
            width: size("hidden_size")?,
            inner_width: size("intermediate_size")?,
            layers: size("num_hidden_layers")?,
            heads: size("num_attention_heads")?,
            tokens: positions.min(limit.min(config::MOST_TOKENS as u64) as usize),
            epsilon: network["layer_norm_eps"].as_f64().unwrap_or(1e-12) as f32,
            pooling: self.pooling()?,
            lower_case: limits["do_lower_case"] == true,
            prefixes: Prefixes {
                query: asked.query.map_or(own.query, Into::into),
                passage: asked.passage.map_or(own.passage, Into::into),
            },
        };
        config.check().map(|()| config)
    }

    fn pooling(&self) -> Result<Pooling> {
        for module in self.json(MODULES)?.as_array().into_iter().flatten() {
            let kind = module["type"].as_str().and_then(|it| it.rsplit('.').next());
            if !matches!(kind, Some("Transformer" | "Pooling" | "Normalize")) {
                let kind = excerpt(kind.unwrap_or_default());
                return Err(invalid!("{MODULES}: the module {kind} is not supported"));
            }
        }
        let file = self.json(POOLING)?;
        let switches = file
            .as_object()
            .into_iter()
            .flatten()
            .filter(|it| it.1 == true);
        let modes = switches.filter_map(|(key, _)| key.strip_prefix("pooling_mode_"));
        match Vec::from_iter(modes.chain(file["pooling_mode"].as_str()))[..] {
            _ if file["include_prompt"] == false => {
                Err(invalid!("{POOLING}: include_prompt must be true"))
            }
            ["mean_tokens" | "mean"] => Ok(Pooling::Mean),
            ["cls_token" | "cls"] => Ok(Pooling::Cls),
            _ => Err(invalid!("{POOLING}: only mean or CLS pooling is supported")),
        }
    }

    /// The prompts that the folder declares. E5's makers give theirs only in the model card.
    fn prefixes(&self, network: &Value) -> Result<Prefixes<String>> {
        let prompts = &self.json("config_sentence_transformers.json")?["prompts"];
        let prompt = |keys: &[&str]| {
            let mut given = keys.iter().filter_map(|key| prompts[key].as_str());
            given.find(|it| !it.is_empty()).unwrap_or_default()
        };
        let mut found = [prompt(&["query"]), prompt(&["passage", "document"])];
        let e5 = ["query: ", "passage: "];
        let card = match self.has("README.md") {
            true => String::from_utf8_lossy(&self.text("README.md", LARGEST_CONFIG)?).into_owned(),
            false => String::new(),
        };
        // In the Hub's cache, a model's folder is `models--owner--name/snapshots/revision`.
        let named = self.0.ancestors().find(|it| it.ends_with("snapshots"));
        let named = named.and_then(Path::parent).unwrap_or(self.0);
        let names = [
            named.file_name().and_then(|it| it.to_str()),
            network["_name_or_path"].as_str(),
        ];
        let mut words = names
            .iter()
            .flatten()
            .flat_map(|it| it.split(['-', '_', '/']));
        let is_e5 = words.any(|word| word.eq_ignore_ascii_case("e5"))
            || e5.iter().all(|it| card.contains(&format!("\"{it}\"")));
        if found == ["", ""] && is_e5 {
            found = e5;
        }
        let [query, passage] = found.map(String::from);
        Ok(Prefixes { query, passage })
    }
}

/// Writes all the parts of the model in a folder, but for its calibration.
pub(in crate::encoder) fn convert(
    folder: &Path,
    prefixes: Prefixes<Option<&str>>,
    write: &mut PartWriter<'_>,
    tick: &mut dyn FnMut() -> Result<()>,
) -> Result<()> {
    let folder = Folder(folder);
    let config = folder.config(prefixes)?;
    write(
        config::PART,
        &serde_json::to_vec(&config).unwrap_or_default(),
    )?;
    write(
        tokeniser::PART,
        &folder.text(TOKENISER, tokeniser::MOST_BYTES)?,
    )?;
    weights::convert(folder.open(WEIGHTS)?, &config, write, tick).map_err(|error| error.at(WEIGHTS))
}

/// For each text, the tokens of its passages one after another.
#[cfg(feature = "internals")]
pub(in crate::encoder) fn token_ids(folder: &Path, texts: &[&str]) -> Result<Vec<Vec<u32>>> {
    let folder = Folder(folder);
    let config = folder.config(Prefixes::default())?;
    let json = folder.text(TOKENISER, tokeniser::MOST_BYTES)?;
    let tokeniser = tokeniser::Tokeniser::new(&json, &config)?;
    let ids = |text: &&str| {
        let mut all = Vec::new();
        let take = |ids: &[u32]| memory::extend(&mut all, ids);
        tokeniser.passages(text, config::Role::Query, &mut || Ok(()), take)?;
        Ok(all)
    };
    texts.iter().map(ids).collect()
}
