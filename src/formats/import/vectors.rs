//! Word vectors: GloVe text, word2vec text and binary, and fastText `.vec`.

use super::entries::{ListItem, MAX_WORD_BYTES, Place, Sink};
use super::source::{Lines, ResourceFile, unreadable};
use crate::error::{Result, excerpt, invalid};
use crate::text::lower_case;
use std::io::{BufRead, BufReader, Read};

/// The most values in one vector.
pub const MAX_DIMENSION: usize = 4096;
const FASTTEXT_MAGIC: [u8; 4] = 793_712_314_u32.to_le_bytes();
const GAPS: [char; 2] = [' ', '\t'];

/// The first line of a word2vec or fastText file. Nothing is allocated on its word.
#[derive(Clone, Copy)]
struct VectorsHeader {
    count: u64,
    dimension: usize,
}

impl VectorsHeader {
    fn parse(line: &str) -> Result<Option<Self>> {
        let mut fields = line.split_ascii_whitespace().map(str::parse::<u64>);
        let (Some(Ok(count)), Some(Ok(dimension)), None) =
            (fields.next(), fields.next(), fields.next())
        else {
            return Ok(None);
        };
        if !(1..=MAX_DIMENSION as u64).contains(&dimension) {
            return Err(invalid!(
                "line 1: the header claims {dimension} dimensions; the limit is 1 to {MAX_DIMENSION}"
            ));
        }
        Ok(Some(Self {
            count,
            dimension: dimension as usize,
        }))
    }

    fn check_count(self, found: u64, place: Place) -> Result<()> {
        match self.count {
            count if count == found => Ok(()),
            count if count > found => Err(invalid!(
                "{place}: the file is cut short: its header promises {count} vectors, but it holds {found}"
            )),
            count => Err(invalid!(
                "{place}: the file holds more than the {count} vectors that its header promises"
            )),
        }
    }
}

/// Refuses NaN and infinity, naming the word.
pub fn check_finite(word: &str, values: &[f32]) -> Result<()> {
    match values.iter().find(|value| !value.is_finite()) {
        Some(value) => Err(invalid!("the vector of {} holds {value}", excerpt(word))),
        None => Ok(()),
    }
}

/// Reads any of the formats, which it tells apart by their first bytes.
pub fn read_vectors(source: ResourceFile, sink: &mut Sink<'_>) -> Result<()> {
    if source.head().starts_with(&FASTTEXT_MAGIC) {
        return Err(invalid!(
            "this is a fastText .bin model; import its .vec file instead"
        ));
    }
    let mut parts = source.head().splitn(3, |&byte| byte == b'\n');
    let first = parts.next().unwrap_or_default();
    if let Some(header) = VectorsHeader::parse(&String::from_utf8_lossy(first))?
        && let Some(body) = source.head().get(first.len() + 1..)
        && is_binary(body, header.dimension)
    {
        let skipped = first.len() + 1;
        let mut reader = BufReader::new(source.bytes());
        reader
            .read_exact(&mut vec![0; skipped])
            .map_err(unreadable)?;
        return read_binary(reader, header, sink);
    }
    read_text(source.lines(), sink)
}

/// No marker tells the two apart, but raw floats are almost never printable UTF-8.
fn is_binary(body: &[u8], dimension: usize) -> bool {
    let line = body.split(|&byte| byte == b'\n').next().unwrap_or_default();
    if split_line(&String::from_utf8_lossy(line), dimension, &mut Vec::new()).is_ok() {
        return false;
    }
    let values = body
        .iter()
        .position(|&byte| byte == b' ')
        .map_or(0, |space| space + 1);
    let values = &body[values..body.len().min(values + 4 * dimension.max(8))];
    let malformed = str::from_utf8(values).is_err_and(|error| error.error_len().is_some());
    malformed
        || values
            .iter()
            .any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace())
}

fn read_binary(mut reader: impl BufRead, header: VectorsHeader, sink: &mut Sink<'_>) -> Result<()> {
    let (mut word, mut bytes, mut values) = (Vec::new(), vec![0; 4 * header.dimension], Vec::new());
    for record in 1.. {
        let place = Place::Record(record);
        let failed = |error| unreadable(error).at(place);
        word.clear();
        reader
            .by_ref()
            .take(MAX_WORD_BYTES as u64)
            .read_until(b' ', &mut word)
            .map_err(failed)?;
        if word.trim_ascii().is_empty() && !word.ends_with(b" ") {
            return header.check_count(record - 1, place);
        }
        if record > header.count {
            return header.check_count(record, place);
        }
        if word.len() == MAX_WORD_BYTES {
            return Err(invalid!(
                "{place}: a word is over the limit of 1,000 bytes; is the header's dimension right?"
            ));
        }
        reader.read_exact(&mut bytes).map_err(failed)?;
        values.clear();
        values.extend(bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes));
        // Some writers end a record with a newline, which is then read before the next word.
        if !emit(word.trim_ascii(), &values, place, sink)? {
            break;
        }
    }
    Ok(())
}

fn read_text(mut lines: Lines, sink: &mut Sink<'_>) -> Result<()> {
    let sample = lines.sample()?;
    let titles = sample
        .iter()
        .take_while(|line| count_values(line) == 0)
        .count();
    let (header, dimension) = match &sample[titles..] {
        [] if titles == 0 => return Ok(()),
        [] => {
            return Err(invalid!(
                "line 1: expected a word and numbers with spaces between, found {}",
                excerpt(&sample[0])
            ));
        }
        [first, rest @ ..] => match VectorsHeader::parse(first)? {
            // Unless it is a number with a vector of one value.
            Some(header)
                if header.dimension == 1
                    || rest.first().is_none_or(|line| count_values(line) != 1) =>
            {
                (Some(header), header.dimension)
            }
            _ => (None, find_dimension(&sample[titles..])?),
        },
    };
    let (mut bytes, mut values) = (Vec::new(), Vec::new());
    let (mut seen, mut last) = (0, Place::Line(1));
    let preamble = (titles + usize::from(header.is_some())) as u64;
    while let Some(place) = lines.next(&mut bytes)? {
        let blank = bytes.trim_ascii().is_empty();
        (seen, last) = (seen + u64::from(!blank), place);
        let more = if !blank && seen <= titles as u64 {
            sink(place, ListItem::Skipped("a title"))
        } else if blank || seen <= preamble {
            sink(place, ListItem::Blank)
        } else {
            let line = String::from_utf8_lossy(&bytes);
            let word =
                split_line(&line, dimension, &mut values).map_err(|error| error.at(place))?;
            let was_valid = matches!(line, std::borrow::Cow::Borrowed(_));
            let word = if was_valid { word.as_bytes() } else { &bytes };
            emit(word, &values, place, sink)
        };
        if !more? {
            return Ok(());
        }
    }
    header.map_or(Ok(()), |header| header.check_count(seen - preamble, last))
}

fn emit(word: &[u8], values: &[f32], place: Place, sink: &mut Sink<'_>) -> Result<bool> {
    let Ok(word) = str::from_utf8(word) else {
        return sink(place, ListItem::Skipped("the word is not UTF-8"));
    };
    check_finite(word, values).map_err(|error| error.at(place))?;
    if word.is_empty() || word.len() > MAX_WORD_BYTES {
        let reason = "the word is blank or over the limit of 1,000 bytes";
        return sink(place, ListItem::Skipped(reason));
    }
    let lower = lower_case(word);
    let item = ListItem::Vector {
        word: &lower,
        was_lower_case: lower == word,
        values,
    };
    sink(place, item)
}

fn number(field: &str) -> Option<f32> {
    fast_float2::parse(field).ok()
}

fn fields(line: &str) -> impl DoubleEndedIterator<Item = &str> {
    line.split(GAPS).filter(|field| !field.is_empty())
}

/// Whether a line has only white space before its numbers, as some tokenisers' vocabularies do.
fn has_blank_word(line: &str) -> bool {
    line.starts_with(GAPS) && fields(line).all(|field| number(field).is_some())
}

/// How many fields after the word are numbers with only numbers behind them.
fn count_values(line: &str) -> usize {
    let numbers = fields(line)
        .rev()
        .take_while(|field| number(field).is_some())
        .count();
    numbers.min(
        fields(line)
            .count()
            .saturating_sub(usize::from(!has_blank_word(line))),
    )
}

/// The smallest dimension that suits all of `sample`. If none does, the commonest, so that the
/// error falls on the odd line out.
fn find_dimension(sample: &[String]) -> Result<usize> {
    let counts: Vec<_> = sample.iter().map(|line| count_values(line)).collect();
    let suits = |&count: &usize| {
        sample
            .iter()
            .all(|line| split_line(line, count, &mut Vec::new()).is_ok())
    };
    let frequency = |count: &usize| counts.iter().filter(|&other| other == count).count();
    let commonest = counts
        .iter()
        .rev()
        .copied()
        .filter(|&count| count > 0)
        .max_by_key(frequency);
    let dimension = counts
        .iter()
        .copied()
        .min()
        .filter(|count| *count > 0 && suits(count))
        .or(commonest)
        .unwrap_or(1);
    if dimension > MAX_DIMENSION {
        return Err(invalid!(
            "line 1: {dimension} dimensions are over the limit of {MAX_DIMENSION}"
        ));
    }
    Ok(dimension)
}

/// Takes the last `dimension` fields as the values, and the rest as the word, which may hold spaces.
fn split_line<'a>(line: &'a str, dimension: usize, values: &mut Vec<f32>) -> Result<&'a str> {
    let wrong = || {
        let word = excerpt(fields(line).next().unwrap_or_default());
        // By position, since an error shows no more of a file than the start of a line.
        match fields(line)
            .skip(1)
            .position(|field| number(field).is_none())
        {
            Some(at) if fields(line).count() == dimension + 1 => {
                invalid!("value {} of {word} is not a number such as -0.25", at + 1)
            }
            _ => invalid!(
                "the vector of {word} has {} values, but {dimension} are expected",
                count_values(line)
            ),
        }
    };
    values.clear();
    let mut word = line.trim_matches(GAPS);
    if has_blank_word(line) && fields(line).count() == dimension {
        values.extend(fields(line).filter_map(number));
        return Ok("");
    }
    for _ in 0..dimension {
        let gap = word
            .bytes()
            .rposition(|byte| matches!(byte, b' ' | b'\t'))
            .ok_or_else(wrong)?;
        values.push(number(&word[gap + 1..]).ok_or_else(wrong)?);
        word = word[..gap].trim_end_matches(GAPS);
    }
    values.reverse();
    // `route 66 0.5 0.6` is a phrase, but `elm 0.4 0.5 0.6` and `elm 4 5 6` have a value too many.
    if let Some((_, last)) = word.rsplit_once(GAPS)
        && number(last).is_some_and(f32::is_finite)
    {
        let is_whole = |field: &str| field.bytes().all(|byte| byte.is_ascii_digit());
        if !is_whole(last)
            || matches!(last, "0" | "1")
            || fields(line).rev().take(dimension).any(is_whole)
        {
            return Err(wrong());
        }
    }
    Ok(word)
}
