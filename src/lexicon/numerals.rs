//! One spelling for each number that is written as one word.

use crate::text::{Key, numeral};
use std::borrow::Cow;

const SCALES: [(&str, f64); 8] = [
    ("dozen", 12.0),
    ("hundred", 1e2),
    ("thousand", 1e3),
    ("lakh", 1e5),
    ("million", 1e6),
    ("crore", 1e7),
    ("billion", 1e9),
    ("trillion", 1e12),
];
/// Every ordinal is spelt with this ending.
pub(crate) const ORDINAL: &str = "th";

pub(crate) fn scale(word: &str) -> Option<f64> {
    SCALES.iter().find(|it| it.0 == word).map(|it| it.1)
}

/// The cardinal word that an ordinal word is made from, if it is shaped like one.
fn stem_of_ordinal(form: &str) -> Option<Cow<'_, str>> {
    Some(Cow::Borrowed(match form {
        "first" => "one",
        "second" => "two",
        "third" => "three",
        "fifth" => "five",
        "eighth" => "eight",
        "ninth" => "nine",
        "twelfth" => "twelve",
        _ => match form.strip_suffix("ieth") {
            Some(tens) => return Some([tens, "y"].concat().into()),
            None => form.strip_suffix("th")?,
        },
    }))
}

/// Whether the spelling of a number is that of an ordinal.
pub(crate) fn is_ordinal(form: &str) -> bool {
    form.len() > 2
        && ["st", "nd", "rd", "th"]
            .iter()
            .any(|end| form.ends_with(end))
}

/// The value of a well-formed Roman numeral in lower case.
pub(crate) fn roman(form: &str) -> Option<u32> {
    let (mut rest, mut total) = (form.as_bytes(), 0);
    for (worth, [one, five, ten]) in [(1000, *b"m--"), (100, *b"cdm"), (10, *b"xlc"), (1, *b"ivx")]
    {
        let (digit, length) = match rest {
            [x, y, ..] if (*x, *y) == (one, ten) => (9, 2),
            [x, y, ..] if (*x, *y) == (one, five) => (4, 2),
            _ => {
                let fives = usize::from(rest.first() == Some(&five));
                let ones = rest[fives..]
                    .iter()
                    .take(3)
                    .take_while(|&&x| x == one)
                    .count();
                (5 * fives + ones, fives + ones)
            }
        };
        (rest, total) = (&rest[length..], total + worth * digit as u32);
    }
    (rest.is_empty() && total > 0 && !form.contains('-')).then_some(total)
}

/// The digits of a number word, an ordinal or a Roman numeral that is no other word.
fn spelt_out(form: &str) -> Option<Cow<'static, str>> {
    if let Some(digits) = numeral(form) {
        return Some(digits.into());
    }
    if let Some(stem) = stem_of_ordinal(form) {
        let digits = numeral(&stem).map(String::from);
        return Some((digits.or(scale(&stem).map(|it| it.to_string()))? + ORDINAL).into());
    }
    let is_small = form.len() > 1 && !form.starts_with("xx") || form.ends_with(['i', 'v']);
    let is_unmistakable = form.len() > 3
        || form.len() > 1 && is_small && form.trim_matches(['i', 'v', 'x']).is_empty();
    match form {
        "½" => Some("0.5".into()),
        "¼" => Some("0.25".into()),
        "¾" => Some("0.75".into()),
        _ if is_unmistakable => Some(roman(form)?.to_string().into()),
        _ => None,
    }
}

/// Parts a form that opens with a digit into its figures and the letters after them.
pub(crate) fn figures_and_suffix(form: &str) -> Option<(&str, &str)> {
    let figures = form.trim_end_matches(|c: char| c.is_ascii_lowercase());
    let is_figure = |byte: u8| matches!(byte, b'0'..=b'9' | b'.' | b',' | b':');
    (form.starts_with(|c: char| c.is_ascii_digit()) && figures.bytes().all(is_figure))
        .then(|| form.split_at(figures.len()))
}

/// The one spelling of a number: `1000` for `1,000.00`, `3th` for `third` and `3rd`, and `3:05` for
/// `03:05`.
///
/// Other zeros stay, since version `1.10` is not `1.1`, nor agent `007` agent `7`.
pub(crate) fn canonical(form: &str) -> Option<Cow<'_, str>> {
    let Some((mut figures, suffix)) = figures_and_suffix(form) else {
        return spelt_out(form);
    };
    if !matches!(suffix, "" | "st" | "nd" | "rd" | "th") {
        return None;
    }
    if let Some(colon @ ..=2) = figures.find(':') {
        // `1:00:00` is likelier an hour than one o'clock.
        if figures.len() == "00:00:00".len() {
            figures = figures.strip_suffix(":00").unwrap_or(figures);
        }
        figures = figures
            .strip_prefix('0')
            .filter(|_| colon == 2)
            .unwrap_or(figures);
    }
    if let Some((whole, "0" | "00")) = figures.split_once('.') {
        figures = whole;
    }
    let whole = figures.split('.').next().unwrap_or(figures);
    let figures: Cow<'_, str> = match is_grouped(whole) && !figures[whole.len()..].contains(',') {
        true => figures.replace(',', "").into(),
        false => figures.into(),
    };
    Some(if suffix.is_empty() {
        figures
    } else {
        figures + ORDINAL
    })
}

/// Whether commas part the figures into thousands, or into lakhs and crores.
fn is_grouped(whole: &str) -> bool {
    let Some((first, rest)) = whole.split_once(',') else {
        return false;
    };
    let mut groups = rest.rsplit(',').map(str::len);
    groups.next() == Some(3)
        && !first.starts_with('0')
        && [3, 2]
            .into_iter()
            .any(|size| first.len() <= size && groups.clone().all(|it| it == size))
}

/// Whether dropping the zeros of these figures would lose their reading as thousands: `10.000`.
pub(crate) fn may_be_thousands(figures: &str) -> bool {
    figures.split_once('.').is_some_and(|(whole, rest)| {
        whole.len() <= 3 && !whole.starts_with('0') && rest.len() == 3 && rest.ends_with('0')
    })
}

/// The canonical spelling of a number, less the ending of an ordinal.
pub(crate) fn cardinal(spelling: &str) -> &str {
    match figures_and_suffix(spelling) {
        Some((figures, ORDINAL)) => figures,
        _ => spelling,
    }
}

/// The value of a canonical number or a scale word. A time of day has none.
pub(crate) fn value(spelling: &str) -> Option<f64> {
    // Longer figures would be rounded, and then different ones could meet.
    let figures = Some(cardinal(spelling)).filter(|it| it.len() <= 13 && !may_be_thousands(it));
    scale(spelling).or_else(|| figures?.parse().ok())
}

/// The hour and minute of a canonical time of day.
pub(crate) fn clock(spelling: &str) -> Option<(u32, u32)> {
    let (hour, minute) = spelling
        .split_once(':')
        .filter(|parts| parts.1.len() == 2)?;
    let (hour, minute) = (hour.parse().ok()?, minute.parse().ok()?);
    (hour < 24 && minute < 60).then_some((hour, minute))
}

/// See [`Word::figure`](super::word::Word::figure).
pub(crate) fn figure(spelling: &str) -> Key {
    let digits: String = match clock(spelling) {
        Some((hour, 0)) => ((hour + 11) % 12 + 1).to_string(),
        Some((hour, minute)) => format!("{}{minute:02}", (hour + 11) % 12 + 1),
        None => spelling.matches(char::is_numeric).collect(),
    };
    Key::of(if digits.is_empty() { spelling } else { &digits })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_roman_numeral_has_its_value_and_malformed_ones_none() {
        let signs = "m 1000 cm 900 d 500 cd 400 c 100 xc 90 l 50 xl 40 x 10 ix 9 v 5 iv 4 i 1";
        let signs: Vec<_> = signs.split(' ').collect();
        for number in 1..4000 {
            let (mut rest, mut written) = (number, String::new());
            for [sign, worth] in signs.as_chunks().0 {
                let worth: u32 = worth.parse().unwrap();
                written += &sign.repeat((rest / worth) as usize);
                rest %= worth;
            }
            assert_eq!(roman(&written), Some(number));
        }
        assert_eq!(["iiii", "vx", "mild", ""].map(roman), [None; 4]);
    }
}
