//! Sums of money.

use super::level::{
    Aspect, BlockingKeys, ComparisonVector, Field, FieldRole, Outcome, Source, levels,
};
use crate::error::Result;
use crate::runtime::memory;
use crate::text::{Fingerprint, Key};
use foldhash::HashMap;

levels! {
    Sum "amount" {
        Equal("equal", Same, 0.9, 1e-4, 0.4),
        Negated("equal but for the sign", Near, 0.03, 1e-5, 0.01),
        Within1("within 1%", Unclear, 0.02, 3e-3, 0.02),
        Within2("within 2%", Unclear, 0.012, 3e-3, 0.02),
        Within4("within 4%", Unclear, 0.012, 6e-3, 0.03),
        Within7("within 7%", Unclear, 0.01, 0.01, 0.04),
        Within12("within 12%", Unclear, 0.006, 0.02, 0.06),
        Within25("within 25%", Unclear, 0.005, 0.05, 0.1),
        Other("different", Differs, 0.005, 0.9, 0.32),
    }
}

/// A text that is one number.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Number {
    pub value: f64,
    /// Whether it is written as no year or code is.
    pub is_amount: bool,
}

impl Number {
    /// Reads `1999`, `$1,299.00`, `12,50 EUR`, the loss `(4.25)`, or the seconds of `3:45`.
    pub fn read(text: &str) -> Option<Self> {
        let text = text.trim();
        let loss = (text.strip_prefix('(').and_then(|it| it.strip_suffix(')')))
            .or(text.strip_prefix(['-', '\u{2212}']));
        let unsigned = loss.unwrap_or(text);
        let currencies = ["USD", "EUR", "GBP", "CAD", "AUD", "CHF", "INR", "JPY"];
        let bare = currencies.iter().fold(unsigned, |text, currency| {
            text.trim_start_matches(currency).trim_end_matches(currency)
        });
        let bare = bare.trim_matches([' ', '+', '$', '€', '£', '¥', '₹', '%']);
        if bare.len() > 20 || !bare.bytes().all(|byte| b"0123456789.,:-".contains(&byte)) {
            return None;
        }
        let digits = match bare.rsplit_once(',') {
            Some((whole, cents)) if cents.len() < 3 => whole.replace('.', "") + "." + cents,
            _ => bare.replace(',', ""),
        };
        let mut parts = digits.split(':').map(|part| part.parse::<f64>().ok());
        let value = parts.try_fold(0.0, |sum, part| Some(sum * 60.0 + part?))?;
        Some(Self {
            value: if loss.is_some() { -value } else { value },
            // A data frame writes the year 1999 as `1999.0`.
            is_amount: bare != unsigned || bare.trim_end_matches(".0").contains(['.', ',', ':']),
        })
    }
}

struct Amounts {
    aspect: Aspect,
    /// For each row its amount, 0 if it has none, and the rows that hold it.
    values: Vec<(f64, u32)>,
}

/// Of several columns, such as debit and credit, the first that is filled counts. A later one is
/// taken with the other sign.
pub(super) fn read(source: &mut Source<'_, '_>) -> Result<Box<dyn Field>> {
    let (cells, columns) = (source.cells, source.columns);
    let text = (source.kinds.iter()).position(|kind| kind.is_wording());
    let mut counts = HashMap::<Key, u32>::default();
    let values = source.map(|row, _| {
        let numbers = columns.iter().enumerate().filter_map(|(at, &column)| {
            let value = Number::read(cells.start_of(row, column))?.value;
            (value != 0.0).then_some(if at == 0 { value } else { -value })
        });
        let value = { numbers }.next().unwrap_or(0.0);
        let alone = Key(value.abs().to_bits());
        let payee = text.map_or(0, |text| Fingerprint::of(cells.start_of(row, text)).0);
        let keys = [alone, alone.and(Key(payee)), Key(payee)];
        for key in keys {
            memory::reserve_key(&mut counts)?;
            *counts.entry(key).or_default() += 1;
        }
        Ok((value, keys))
    })?;
    // A payee who is always paid the same makes that amount no news, however rare it is otherwise.
    let values = values.iter().map(|(value, keys)| {
        let [all, together, payee] = keys.map(|key| u64::from(counts[&key]));
        let as_if = together.saturating_sub(2) * cells.rows() as u64 / payee;
        (*value, all.max(as_if) as u32)
    });
    Ok(Box::new(Amounts {
        aspect: source.aspect(FieldRole::Amount, Sum::LEVELS),
        values: memory::collect(values)?,
    }))
}

impl Field for Amounts {
    fn aspects(&self) -> Vec<Aspect> {
        vec![self.aspect.clone()]
    }

    fn compare(&self, rows: [usize; 2], vector: &mut ComparisonVector) {
        let [(a, x), (b, y)] = rows.map(|row| self.values[row]);
        let gap = (a.abs() - b.abs()).abs() / a.abs().max(b.abs());
        let level = match gap {
            _ if a == 0.0 || b == 0.0 => return vector.push(Outcome::default()),
            ..1e-12 if a * b > 0.0 => return vector.push(Sum::Equal.outcome().held_by(x.max(y))),
            ..1e-12 => return vector.push(Sum::Negated.outcome().held_by(x.max(y))),
            ..0.01 => Sum::Within1,
            ..0.02 => Sum::Within2,
            ..0.04 => Sum::Within4,
            ..0.07 => Sum::Within7,
            ..0.12 => Sum::Within12,
            ..0.25 => Sum::Within25,
            _ => Sum::Other,
        };
        vector.push(level.outcome());
    }

    fn blocking_keys(&self, row: usize, keys: &mut BlockingKeys) {
        let value = self.values[row].0.abs();
        if value > 0.0 {
            // The leading bits of a float are a logarithmic scale, here of eight steps to a doubling.
            // Two grids of two steps each give near amounts a common cell.
            let step = value.to_bits() >> 49;
            keys.add(0, Key(value.to_bits()).and(Key(0)).0);
            keys.add(1, step / 2);
            keys.add(2, step.div_ceil(2));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_as_exports_write_them() {
        for (text, value, is_amount) in [
            ("1999.0", 1999.0, false),
            ("$ 1,299", 1299.0, true),
            ("1.299,50 EUR", 1299.5, true),
            ("-4.25", -4.25, true),
            ("-£4", -4.0, true),
            ("(4.25)", -4.25, true),
            ("1:03:45", 3825.0, true),
        ] {
            let expected = Some(Number { value, is_amount });
            assert_eq!(Number::read(text), expected, "{text}");
        }
        for text in ["", "$", "555-0141", "1.2.3", "3:", "1e9", "12 kg"] {
            assert_eq!(Number::read(text), None, "{text}");
        }
    }
}
