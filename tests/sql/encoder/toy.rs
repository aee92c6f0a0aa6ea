//! A sentence-transformers folder with small random weights, in which a few words share a vector.

use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::fs;

pub const WIDTH: usize = 48;
const INNER: usize = 80;
/// Each first word has the vector of the second, which the built-in model cannot know.
const TRANSLATIONS: [(&str, &str); 4] = [
    ("hund", "dog"),
    ("wasser", "water"),
    ("trinkt", "drinks"),
    ("lantern", "basket"),
];

fn vocabulary() -> Vec<String> {
    let pairs = include_str!("../../../resources/model/graded.tsv").to_lowercase();
    let words = pairs.split(|c: char| !c.is_ascii_lowercase());
    let translated = TRANSLATIONS.iter().flat_map(|pair| [pair.0, pair.1]);
    let mut all: BTreeSet<_> = words.chain(translated).map(String::from).collect();
    all.remove("");
    all.extend(('!'..='~').flat_map(|c| [c.to_string(), format!("##{c}")]));
    let marks = ["[UNK]", "[CLS]", "[SEP]"].map(String::from);
    marks.into_iter().chain(all).collect()
}

fn weights(vocabulary: &[String], seed: u64) -> Vec<u8> {
    let (mut header, mut data) = (json!({}), Vec::new());
    let mut add = |name: &str, shape: &[usize], values: Vec<f32>| {
        let start = data.len();
        data.extend(values.iter().flat_map(|x| x.to_le_bytes()));
        header[name] = json!({"dtype": "F32", "shape": shape, "data_offsets": [start, data.len()]});
    };
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut random =
        |count, size: f32| Vec::from_iter((0..count).map(|_| size * (rng.f32() - 0.5)));
    let mut words = random(vocabulary.len() * WIDTH, 1.0);
    // The marks at the two ends cancel out, or all short texts would be alike.
    (WIDTH..2 * WIDTH).for_each(|at| words[at + WIDTH] = -words[at]);
    let place = |word| WIDTH * vocabulary.iter().position(|it| it == word).unwrap();
    for (own, other) in TRANSLATIONS {
        words.copy_within(place(other)..place(other) + WIDTH, place(own));
    }
    add(
        "embeddings.word_embeddings.weight",
        &[vocabulary.len(), WIDTH],
        words,
    );
    for (kind, rows) in [("position", 32), ("token_type", 2)] {
        let name = format!("embeddings.{kind}_embeddings.weight");
        add(&name, &[rows, WIDTH], random(rows * WIDTH, 0.05));
    }
    for name in [
        "embeddings",
        "encoder.layer.0.attention.output",
        "encoder.layer.0.output",
    ] {
        add(
            &format!("{name}.LayerNorm.weight"),
            &[WIDTH],
            vec![1.0; WIDTH],
        );
        add(
            &format!("{name}.LayerNorm.bias"),
            &[WIDTH],
            vec![0.0; WIDTH],
        );
    }
    for (name, shape) in [
        ("attention.self.query", [WIDTH, WIDTH]),
        ("attention.self.key", [WIDTH, WIDTH]),
        ("attention.self.value", [WIDTH, WIDTH]),
        ("attention.output.dense", [WIDTH, WIDTH]),
        ("intermediate.dense", [INNER, WIDTH]),
        ("output.dense", [WIDTH, INNER]),
    ] {
        add(
            &format!("encoder.layer.0.{name}.weight"),
            &shape,
            random(
                shape[0] * shape[1],
                if name.starts_with("att") { 0.4 } else { 0.1 },
            ),
        );
        add(
            &format!("encoder.layer.0.{name}.bias"),
            &shape[..1],
            random(shape[0], 0.02),
        );
    }
    let header = header.to_string();
    [
        &(header.len() as u64).to_le_bytes(),
        header.as_bytes(),
        &data,
    ]
    .concat()
}

pub struct Toy(tempfile::TempDir);

impl Toy {
    pub fn new(seed: u64) -> Self {
        let (toy, vocabulary) = (Self(tempfile::tempdir().unwrap()), vocabulary());
        fs::create_dir(toy.file("1_Pooling")).unwrap();
        fs::write(toy.file("model.safetensors"), weights(&vocabulary, seed)).unwrap();
        let network = json!({
            "model_type": "bert", "vocab_size": vocabulary.len(), "hidden_size": WIDTH,
            "intermediate_size": INNER, "num_hidden_layers": 1, "num_attention_heads": 2,
            "max_position_embeddings": 32,
        });
        let ids = Value::from_iter(vocabulary.into_iter().zip(0..));
        let tokeniser = json!({
            "added_tokens": [],
            "normalizer": {
                "type": "BertNormalizer", "clean_text": true, "handle_chinese_chars": true,
                "strip_accents": null, "lowercase": true,
            },
            "pre_tokenizer": {"type": "BertPreTokenizer"},
            "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2]},
            "model": {
                "type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##",
                "max_input_chars_per_word": 100, "vocab": ids,
            },
        });
        for (name, json) in [
            ("config.json", network),
            ("tokenizer.json", tokeniser),
            (
                "modules.json",
                json!([{"type": "sentence_transformers.models.Pooling"}]),
            ),
            ("sentence_bert_config.json", json!({"max_seq_length": 128})),
            (
                "1_Pooling/config.json",
                json!({"pooling_mode_mean_tokens": true}),
            ),
        ] {
            fs::write(toy.file(name), json.to_string()).unwrap();
        }
        toy
    }

    pub fn file(&self, name: &str) -> std::path::PathBuf {
        self.0.path().join(name)
    }

    pub fn edit(&self, name: &str, change: impl FnOnce(&mut Value)) {
        let mut json = serde_json::from_slice(&fs::read(self.file(name)).unwrap()).unwrap();
        change(&mut json);
        fs::write(self.file(name), json.to_string()).unwrap();
    }

    /// The statement that imports it as `toy`.
    pub fn import(&self, options: &str) -> String {
        let folder = self.0.path().display();
        format!("SELECT note FROM sts_import('encoder', 'toy', '{folder}', '{options}')")
    }
}
