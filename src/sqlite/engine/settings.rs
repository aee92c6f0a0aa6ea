//! What a call asks of a measure, and how each measure is built from that.

use crate::Result;
use crate::formats::annotation::Input;
use crate::measures::align::Aligner;
use crate::measures::fusion::{Fusion, FusionRule};
use crate::measures::iac::{Iac, Importance};
use crate::measures::same::Judge;
use crate::measures::score::Scorer;
use crate::records::Model;
use crate::search::Findable;
use crate::sqlite::options::{Options, unknown};
pub use crate::sqlite::resources::Settings;
use crate::sqlite::resources::{Loaded, Loader};

impl Settings {
    /// Reads the options of `M`. The caller reads those in `others` itself.
    pub fn parse<M: Method>(
        options: &Options,
        backend: Option<&str>,
        others: &[&str],
    ) -> Result<Self> {
        options.allow(&[M::OPTIONS, others].concat())?;
        let names = |key, default: &[&str]| -> Result<_> {
            let mut names = options
                .names(key)?
                .unwrap_or(default.iter().map(|&name| name.into()).collect());
            names.sort_unstable();
            names.dedup();
            Ok(names)
        };
        let importance = Importance {
            alpha: options
                .number("alpha")?
                .unwrap_or(Importance::default().alpha),
            beta: options
                .number("beta")?
                .unwrap_or(Importance::default().beta),
        };
        let inputs = [("auto", Input::Auto), ("text", Input::Text)];
        Ok(Self {
            input: options.choice("input", &inputs)?.unwrap_or_default(),
            paraphrases: names("paraphrases", M::PARAPHRASES)?,
            stopwords: names("stopwords", M::STOPWORDS)?,
            distinctions: names("distinctions", M::DISTINCTIONS)?,
            model: options.string("model")?.map(String::from),
            encoder: options.string("encoder")?.map(String::from),
            columns: 1,
            backend: backend.filter(|&name| name != "builtin").map(String::from),
            importance: options
                .boolean("importance")?
                .unwrap_or(true)
                .then_some(importance),
        })
    }
}

/// A measure as SQL offers it.
pub trait Method: Findable + 'static {
    /// Its name in the `method` option.
    const NAME: &str;
    /// The option keys that it takes.
    const OPTIONS: &[&str];
    /// Its default paraphrase resources.
    const PARAPHRASES: &[&str] = &[];
    /// Its default stop-word resources.
    const STOPWORDS: &[&str] = &[];
    /// Its default lists of distinctions.
    const DISTINCTIONS: &[&str] = &[];
    /// Whether it takes a backend.
    const HAS_BACKEND: bool = false;
    /// How it uses an encoder, if it takes one.
    const FUSION: Option<FusionRule<Self>> = None;

    fn build(loader: &Loader<'_>) -> Result<Self>;

    fn fusion(loaded: &Loaded) -> Option<Fusion<Self>> {
        let (encoder, rule) = loaded.encoder.clone().zip(Self::FUSION)?;
        Some(Fusion { encoder, rule })
    }
}

impl Method for Scorer {
    const NAME: &str = "score";
    const OPTIONS: &[&str] = &[
        "input",
        "paraphrases",
        "stopwords",
        "distinctions",
        "encoder",
    ];
    const FUSION: Option<FusionRule<Self>> = Some(Self::FUSION_RULE);
    const PARAPHRASES: &[&str] = &["default"];
    const DISTINCTIONS: &[&str] = &["default"];

    fn build(loader: &Loader<'_>) -> Result<Self> {
        Ok(Self::with_glossary(loader.glossary()?))
    }
}

impl Method for Judge {
    const NAME: &str = "same";
    const OPTIONS: &[&str] = &[
        "input",
        "paraphrases",
        "stopwords",
        "distinctions",
        "model",
        "encoder",
    ];
    const FUSION: Option<FusionRule<Self>> = Some(Self::FUSION_RULE);
    const PARAPHRASES: &[&str] = Scorer::PARAPHRASES;
    const DISTINCTIONS: &[&str] = Scorer::DISTINCTIONS;

    fn build(loader: &Loader<'_>) -> Result<Self> {
        let mut judge = Self::with_glossary(loader.glossary()?);
        if let Some((name, weights)) = loader.settings.model.as_ref().zip(loader.model()?) {
            let model = Model::from_rows(name, weights)?;
            model.check_method(Self::NAME)?;
            model.check_width(loader.settings.columns)?;
            judge.adjustment = Some(model.adjustment);
        }
        Ok(judge)
    }
}

impl Method for Aligner {
    const NAME: &str = "align";
    const OPTIONS: &[&str] = &["input", "paraphrases", "stopwords"];
    const PARAPHRASES: &[&str] = &["wordnet", "default"];
    const STOPWORDS: &[&str] = &["english", "default"];

    fn build(loader: &Loader<'_>) -> Result<Self> {
        Ok(Self::new(loader.paraphrases()?, loader.stopwords()?))
    }
}

impl Method for Iac {
    const NAME: &str = "iac";
    const OPTIONS: &[&str] = &["input", "stopwords", "importance", "alpha", "beta"];
    const STOPWORDS: &[&str] = &["english33", "default"];
    const HAS_BACKEND: bool = true;

    fn build(loader: &Loader<'_>) -> Result<Self> {
        Ok(Self::new(
            loader.backend()?,
            loader.stopwords()?,
            loader.settings.importance,
        ))
    }
}

/// Work that can be done with any measure.
pub trait MethodUser {
    type Output;

    fn run<M: Method>(self) -> Result<Self::Output>;
}

/// The methods that compare sentences.
pub const METHODS: [&str; 4] = [Judge::NAME, Scorer::NAME, Aligner::NAME, Iac::NAME];

/// Runs `user` with the measure that the `method` option names.
pub fn with_method<U: MethodUser>(name: &str, user: U) -> Result<U::Output> {
    match name {
        Judge::NAME => user.run::<Judge>(),
        Scorer::NAME => user.run::<Scorer>(),
        Aligner::NAME => user.run::<Aligner>(),
        Iac::NAME => user.run::<Iac>(),
        _ => Err(unknown("method", name, METHODS)),
    }
}
