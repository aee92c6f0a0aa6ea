//! The arguments of `CREATE VIRTUAL TABLE ... USING sts_index(columns, method = ..., options = ...)`.

use super::columns::{Columns, QUOTES};
use crate::error::{Result, invalid};
use crate::formats::annotation::Input;
use crate::sqlite::engine::session::{RawSettings, Session};
use crate::sqlite::engine::settings::{Method, MethodUser, Settings, with_method};
use crate::sqlite::host::Host;
use crate::sqlite::options::{Options, unknown};
use rusqlite::vtab::dequote;

/// Options of the index itself, and not of its measure.
const OWN_OPTIONS: [&str; 2] = ["exact", "backend"];

pub struct Definition {
    pub columns: Columns,
    pub input: Input,
    /// Whether every query scores every row.
    pub exact: bool,
    pub method: &'static str,
    check_resources: fn(&Session, &Host, RawSettings<'_>) -> Result<()>,
    backend: Option<String>,
    options: String,
}

impl Definition {
    pub fn parse(arguments: &[&[u8]]) -> Result<Self> {
        let (mut columns, mut method, mut options) =
            (Vec::new(), "score".to_owned(), Options::default());
        for argument in arguments {
            let argument = str::from_utf8(argument)
                .map_err(|_| invalid!("an argument is not UTF-8"))?
                .trim();
            let is_null = (argument.split_once('='))
                .is_some_and(|(_, value)| value.trim().eq_ignore_ascii_case("null"));
            let is_quoted = argument.starts_with(QUOTES);
            match argument
                .split_once('=')
                .map(|(key, value)| (key.trim(), dequote(value.trim())))
            {
                _ if is_quoted => columns.push(argument),
                None => columns.extend(Some(argument).filter(|column| !column.is_empty())),
                Some((key, _))
                    if is_null && ["method", "options"].contains(&&*key.to_ascii_lowercase()) => {}
                Some((key, value)) if key.eq_ignore_ascii_case("method") => method = value.into(),
                Some((key, value)) if key.eq_ignore_ascii_case("options") => {
                    options = Options::parse(Some(value.as_bytes()))?
                }
                Some((key, _)) => return Err(unknown("argument", key, ["method", "options"])),
            }
        }
        let columns = Columns::parse(&columns)?;
        with_method(&method, Parsed { columns, options })
    }

    /// What the scalar function would be given for the same scores.
    pub fn request(&self) -> RawSettings<'_> {
        RawSettings {
            backend: self.backend.as_ref().map(String::as_bytes),
            options: Some(self.options.as_bytes()),
        }
    }

    /// Fails if the options name a resource that is not there.
    pub fn check_resources(&self, session: &Session, host: &Host) -> Result<()> {
        (self.check_resources)(session, host, self.request())
    }
}

struct Parsed {
    columns: Columns,
    options: Options,
}

impl MethodUser for Parsed {
    type Output = Definition;

    fn run<M: Method>(self) -> Result<Definition> {
        let Self { columns, options } = self;
        let backend = options.string("backend")?;
        let own_options = &OWN_OPTIONS[..1 + usize::from(M::HAS_BACKEND)];
        Ok(Definition {
            columns,
            input: Settings::parse::<M>(&options, backend, own_options)?.input,
            exact: options.boolean("exact")?.unwrap_or(false),
            method: M::NAME,
            check_resources: |session, host, request| session.engine::<M>(host, request).map(drop),
            backend: backend.map(Into::into),
            options: options.to_json_without(&OWN_OPTIONS),
        })
    }
}
