//! The arguments of `CREATE VIRTUAL TABLE ... USING sts_index(columns, method = ..., options = ...)`.

use super::columns::{Columns, QUOTES};
use crate::error::{Result, invalid};
use crate::formats::annotation::Input;
use crate::measures::score::Scorer;
use crate::sqlite::engine::session::{RawSettings, Session};
use crate::sqlite::engine::settings::{METHODS, Method, MethodUser, Settings, with_method};
use crate::sqlite::host::Host;
use crate::sqlite::options::{Options, unknown};
use rusqlite::vtab::dequote;

/// The method that ranks rows by how well they answer a query. The others score pairs of texts.
pub const SEARCH: &str = "search";

const ARGUMENTS: [&str; 4] = ["method", "options", "content", "content_rowid"];
/// Options of the index itself, and not of its measure.
const OWN_OPTIONS: [&str; 2] = ["exact", "backend"];

pub struct Definition {
    pub columns: Columns,
    pub input: Input,
    /// Whether every query scores every row.
    pub exact: bool,
    pub method: &'static str,
    pub settings: Settings,
    pub external: Option<ExternalContent>,
    check_resources: fn(&Session, &Host, RawSettings<'_>) -> Result<()>,
    backend: Option<String>,
    options: String,
}

/// The user's table that holds the rows, and its column of ids.
pub struct ExternalContent {
    pub table: String,
    pub id: String,
}

impl Definition {
    /// `default_method` is that of an index that names none.
    pub fn parse(arguments: &[&[u8]], default_method: &str) -> Result<Self> {
        let (mut columns, mut named) = (Vec::new(), ARGUMENTS.map(|_| None));
        for argument in arguments {
            let argument = str::from_utf8(argument)
                .map_err(|_| invalid!("an argument is not UTF-8"))?
                .trim();
            let Some((key, value)) = argument
                .split_once('=')
                .filter(|_| !argument.starts_with(QUOTES))
            else {
                columns.extend(Some(argument).filter(|column| !column.is_empty()));
                continue;
            };
            let (key, value) = (key.trim(), value.trim());
            let place = ARGUMENTS
                .iter()
                .position(|name| name.eq_ignore_ascii_case(key));
            named[place.ok_or_else(|| unknown("argument", key, ARGUMENTS))?] =
                (!value.eq_ignore_ascii_case("null")).then(|| dequote(value).into_owned());
        }
        let [method, options, table, id] = named;
        let method = method.as_deref().unwrap_or(if table.is_some() {
            SEARCH
        } else {
            default_method
        });
        if method != SEARCH && !METHODS.contains(&method) {
            return Err(unknown(
                "method",
                method,
                [SEARCH].into_iter().chain(METHODS),
            ));
        }
        let external = match (table, id) {
            (Some(_), _) if method != SEARCH => {
                return Err(invalid!("content needs the method 'search'"));
            }
            (Some(table), id) => Some(ExternalContent {
                table,
                id: id.unwrap_or("rowid".into()),
            }),
            (None, Some(_)) => {
                return Err(invalid!(
                    "content_rowid needs content, which names the table"
                ));
            }
            (None, None) => None,
        };
        let options = Options::parse(options.as_ref().map(String::as_bytes))?;
        let parsed = Parsed {
            columns: Columns::parse(&columns, method == SEARCH)?,
            options,
        };
        match method {
            // It takes the word lists that `score` does.
            SEARCH => Ok(Self {
                method: SEARCH,
                external,
                ..parsed.run::<Scorer>()?
            }),
            _ => with_method(method, parsed),
        }
    }

    pub fn is_search(&self) -> bool {
        self.method == SEARCH
    }

    /// Whether the postings list the rows by their value in a column, for tests of equality. They
    /// could not follow a user's table, whose triggers may watch only the texts.
    pub fn has_values_of(&self, column: usize) -> bool {
        self.external.is_none()
            && column != self.columns.searched[0]
            && !self.columns.all[column].is_real()
    }

    /// What the scalar function would be given for the same scores.
    pub fn request(&self) -> RawSettings<'_> {
        RawSettings {
            backend: self.backend.as_ref().map(String::as_bytes),
            options: Some(self.options.as_bytes()),
            options_at: 2,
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
        let settings = Settings::parse::<M>(&options, backend, own_options)?;
        Ok(Definition {
            columns,
            input: settings.input,
            exact: options.boolean("exact")?.unwrap_or(false),
            method: M::NAME,
            settings,
            external: None,
            check_resources: |session, host, request| session.engine::<M>(host, request).map(drop),
            backend: backend.map(Into::into),
            options: options.to_json_without(&OWN_OPTIONS),
        })
    }
}
