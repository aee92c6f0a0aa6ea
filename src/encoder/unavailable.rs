//! Stands in for the transformer in a build without the feature `encoder`.

use super::{Config, PartReader, PartWriter, Prefixes, Role, TokenisedPassage};
use crate::error::{Error, Result, invalid};
use std::path::Path;

pub(super) enum Transformer {}

fn unavailable() -> Error {
    invalid!("this library was built without the Cargo feature 'encoder'")
}

impl Transformer {
    pub fn load(_: &Config, _: &mut PartReader<'_>) -> Result<Self> {
        Err(unavailable())
    }

    pub fn encode(
        &self,
        _: &[&str],
        _: Role,
        _: usize,
        _: &mut dyn FnMut() -> Result<()>,
    ) -> Result<Vec<TokenisedPassage>> {
        match *self {}
    }
}

pub(super) fn convert(
    _: &Path,
    _: Prefixes<Option<&str>>,
    _: &mut PartWriter<'_>,
    _: &mut dyn FnMut() -> Result<()>,
) -> Result<()> {
    Err(unavailable())
}
