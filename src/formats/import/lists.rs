//! Lists of word pairs and of stop words: tells their formats apart.

use super::columns::{self, ListLayout, Splitter, is_comment, wrong_width};
use super::entries::{ListItem, Sink, emit_pair, emit_words};
use super::source::{Lines, ResourceFile};
use super::{ppdb, snowball, solr};
use crate::error::{Result, invalid};

/// A format that the user names, for a file whose first lines leave it open.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Format {
    /// Words with a separator between them.
    Columns,
    /// Solr's synonyms.
    Solr,
    /// Snowball's stop words.
    Snowball,
}

/// Reads PPDB, Solr's synonyms, or two columns.
pub fn read_pairs(
    source: ResourceFile,
    layout: &ListLayout,
    format: Option<Format>,
    sink: &mut Sink<'_>,
) -> Result<()> {
    let (lines, sample) = start(source)?;
    let is_undecided = format.is_none() && layout.columns.is_none();
    if format.is_none() && sample.iter().any(|line| line.contains(ppdb::SEPARATOR)) {
        return ppdb::read(lines, sink);
    } else if format == Some(Format::Solr)
        || is_undecided && layout.header != Some(true) && solr::matches_format(&sample)
    {
        return lines.each_text(|line, place| solr::read_line(line, place, sink));
    }
    let splitter = Splitter::fitting(&sample, 2);
    columns::read(lines, splitter, layout, sink, |line, cells, place, sink| {
        match cells {
            // A Solr file may hold only pairs as far as the sample goes.
            _ if is_undecided && solr::is_rule(line) => solr::read_line(line, place, sink),
            [a, b] => emit_pair(a, b, place, sink),
            _ => sink(place, ListItem::Skipped(&wrong_width(2, cells.len()))),
        }
    })
}

/// Reads a Snowball list, one word from each line, or all the words of a file of one line.
pub fn read_words(
    source: ResourceFile,
    layout: &ListLayout,
    format: Option<Format>,
    sink: &mut Sink<'_>,
) -> Result<()> {
    let (lines, sample) = start(source)?;
    let is_undecided = format.is_none() && layout.columns.is_none();
    if format == Some(Format::Snowball) || is_undecided && snowball::matches_format(&sample) {
        return lines.each_text(|line, place| snowball::read_line(line, place, sink));
    }
    let is_one_line = sample.iter().filter(|line| !is_comment(line)).count() == 1;
    let splitter = Splitter::fitting(&sample, 1);
    columns::read(
        lines,
        splitter,
        layout,
        sink,
        |_, cells, place, sink| match cells.len() {
            2.. if !is_one_line => sink(place, ListItem::Skipped(&wrong_width(1, cells.len()))),
            _ => emit_words(cells.iter().map(String::as_str), place, sink),
        },
    )
}

/// The lines and a sample of them. Refuses JSON, whose brackets would become parts of words.
fn start(source: ResourceFile) -> Result<(Lines, Vec<String>)> {
    let mut lines = source.lines();
    let sample = lines.sample()?;
    let mut opening = sample.iter().flat_map(|line| line.bytes());
    let mut next = || opening.find(|byte| !byte.is_ascii_whitespace());
    let (mut depth, mut byte) = (0, next());
    while matches!(byte, Some(b'[' | b'{')) {
        (depth, byte) = (depth + 1, next());
    }
    if depth > 0 && matches!(byte, Some(b'"' | b'\'')) {
        return Err(invalid!(
            "line 1: this looks like JSON; save one entry to a line, or INSERT the rows from json_each"
        ));
    }
    Ok((lines, sample))
}
