//! PPDB 1.0 and 2.0: `category ||| phrase ||| paraphrase ||| features ||| alignment [||| label]`.

use super::entries::{ListItem, Sink, emit_pair};
use super::source::Lines;
use crate::error::{Result, excerpt, invalid};

pub const SEPARATOR: &str = " ||| ";

pub fn read(mut lines: Lines, sink: &mut Sink<'_>) -> Result<()> {
    let mut line = Vec::new();
    while let Some(place) = lines.next(&mut line)? {
        let more = match str::from_utf8(&line).map(str::trim) {
            Err(_) => sink(place, ListItem::Skipped("not UTF-8")),
            Ok("") => sink(place, ListItem::Blank),
            Ok(rule) => match rule.split(SEPARATOR).collect::<Vec<_>>()[..] {
                [_, _, _, _, _, "Exclusion"] => {
                    sink(place, ListItem::Skipped("labelled Exclusion"))
                }
                [_, a, b, _, ..] if has_slot(a) || has_slot(b) => {
                    sink(place, ListItem::Skipped("a rule with a slot"))
                }
                [_, a, b, _, ..] => emit_pair(a, b, place, sink),
                [_] => sink(place, ListItem::Skipped("not a PPDB rule")),
                _ => Err(invalid!(
                    "{place}: the PPDB rule {} is cut short",
                    excerpt(rule)
                )),
            },
        };
        if !more? {
            break;
        }
    }
    Ok(())
}

/// Whether a phrase holds a slot such as `[NN,1]` or `[VP/PP,2]`.
fn has_slot(phrase: &str) -> bool {
    phrase
        .split(' ')
        .any(|word| word.starts_with('[') && word.ends_with(']') && word.contains(','))
}
