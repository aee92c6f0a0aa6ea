//! N-gram counts: Web 1T (`words⇥count`), and Google Books version 2 (`words⇥year⇥count⇥books`)
//! and version 3 (`words⇥year,count,books⇥...`), and frequency lists (`words,count`).

use super::entries::{ListItem, MAX_WORD_BYTES, Sink};
use super::source::ResourceFile;
use crate::error::{Result, excerpt, invalid};
use crate::text::lower_case;

/// Google Books repeats each n-gram with these tags on its words, or in their place.
const TAGS: [&str; 15] = [
    "NOUN", "VERB", "ADJ", "ADV", "PRON", "DET", "ADP", "NUM", "CONJ", "PRT", "X", ".", "START",
    "END", "ROOT",
];

/// Reads a shard of unigrams (`order` 1) or trigrams (`order` 3). A word may come many times.
pub fn read_ngrams(source: ResourceFile, order: usize, sink: &mut Sink<'_>) -> Result<()> {
    let mut lines = source.lines();
    let (mut bytes, mut started) = (Vec::new(), false);
    while let Some(place) = lines.next(&mut bytes)? {
        let more = match str::from_utf8(bytes.trim_ascii()) {
            Err(_) => sink(place, ListItem::Skipped("not UTF-8")),
            Ok("") => sink(place, ListItem::Blank),
            Ok(line) if !started && is_title(line) => {
                sink(place, ListItem::Skipped("a title or header, with no count"))
            }
            Ok(line) => {
                started = true;
                let (words, count) = split_line(line, order).map_err(|error| error.at(place))?;
                let (first, last) = (words[0], words[order - 1]);
                let is_odd = |word: &str| word == "<UNK>" || word.len() > MAX_WORD_BYTES;
                let item = if words
                    .iter()
                    .any(|word| is_tagged(word) || is_boundary(word))
                {
                    ListItem::Skipped("a part-of-speech tag or sentence marker")
                } else if is_odd(first) || is_odd(last) {
                    ListItem::Skipped("an unknown or over-long word")
                } else if order == 1 {
                    ListItem::Unigram(&lower_case(first), count)
                } else {
                    ListItem::Trigram(&lower_case(first), &lower_case(last), count)
                };
                sink(place, item)
            }
        };
        if !more? {
            break;
        }
    }
    Ok(())
}

fn is_title(line: &str) -> bool {
    let last = line.trim_end_matches('"').chars().next_back();
    !last.is_some_and(|c| c.is_ascii_digit()) || line.starts_with("# ") && !line.contains('\t')
}

/// The n-gram and the rest. In the corpora a quote is a word, so only a spreadsheet's are removed.
fn split_columns(line: &str) -> Option<(&str, &str)> {
    fn quoted(cell: &str) -> Option<&str> {
        cell.strip_prefix('"')?.strip_suffix('"')
    }
    let (ngram, count) = match line.split_once('\t') {
        Some(cells) if quoted(cells.1).is_none() => return Some(cells),
        Some(cells) => cells,
        None => {
            // A count in quotes may hold commas.
            let end = line
                .strip_suffix('"')
                .map_or(Some(line.len()), |open| open.rfind('"'))?;
            let (ngram, count) = line.split_at(line[..end].rfind([',', ';', ' '])?);
            // `the,1,234` is not the word `the,1`.
            if quoted(ngram).is_none() && ngram.contains([',', ';']) {
                return None;
            }
            (ngram, &count[1..])
        }
    };
    Some((
        quoted(ngram).unwrap_or(ngram),
        quoted(count).unwrap_or(count),
    ))
}

fn split_line(line: &str, order: usize) -> Result<(Vec<&str>, u64)> {
    let Some((ngram, counts)) = split_columns(line) else {
        return Err(invalid!(
            "expected words, a tab and a count, found {}",
            excerpt(line)
        ));
    };
    let words: Vec<_> = ngram.split(' ').filter(|word| !word.is_empty()).collect();
    if words.len() != order {
        return Err(invalid!(
            "expected an n-gram of {order}, but {} has {} words",
            excerpt(ngram),
            words.len()
        ));
    }
    let count = occurrences(counts).ok_or_else(|| {
        invalid!(
            "the count of {} is cut short, over 63 bits, or neither plain digits nor as in Google Books",
            excerpt(ngram)
        )
    })?;
    Ok((words, count))
}

fn occurrences(counts: &str) -> Option<u64> {
    let number = |field: &str| field.trim_ascii().parse::<u64>().ok();
    // The second of a year, its occurrences and its books.
    let of_year = |record: &str, separator: char| {
        let mut fields = record.split(separator);
        let (year, count, books) = (fields.next()?, fields.next()?, fields.next()?);
        (year.len() == 4 && fields.next().is_none())
            .then(|| number(year).and(number(books)).and(number(count)))?
    };
    let total = if is_in_thousands(counts.trim_ascii()) {
        number(&counts.replace(',', ""))
    } else if counts.contains(',') {
        counts
            .split('\t')
            .try_fold(0_u64, |sum, record| sum.checked_add(of_year(record, ',')?))
    } else if counts.contains('\t') {
        of_year(counts, '\t')
    } else {
        number(counts).or_else(|| written_as_real(counts))
    };
    total.filter(|&total| i64::try_from(total).is_ok())
}

/// `1,000` or `1,234,567`. A record of Google Books opens with four digits instead.
fn is_in_thousands(count: &str) -> bool {
    count.split_once(',').is_some_and(|(first, rest)| {
        (1..=3).contains(&first.len())
            && !first.starts_with('0')
            && rest.split(',').all(|group| group.len() == 3)
    })
}

/// `120.0` or `1.2E+02`, as data frames write counts. Not `120.000`, which may mean thousands.
fn written_as_real(count: &str) -> Option<u64> {
    let real: f64 = count.parse().ok()?;
    let is_whole = real.fract() == 0.0 && (0.0..2_f64.powi(53)).contains(&real);
    (is_whole && (count.ends_with(".0") || count.contains(['e', 'E']))).then_some(real as u64)
}

fn is_tagged(word: &str) -> bool {
    let bare = word
        .strip_prefix('_')
        .and_then(|word| word.strip_suffix('_'));
    bare.or_else(|| Some(word.rsplit_once('_')?.1))
        .is_some_and(|tag| TAGS.contains(&tag))
}

fn is_boundary(word: &str) -> bool {
    matches!(word, "<S>" | "</S>")
}
