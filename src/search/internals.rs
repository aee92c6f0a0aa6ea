//! What the script that fits the gate sees of a pair.

use super::candidates::gate::{self, WeightedWords};
use super::methods::outline;
use super::sketch::builder::SketchBuilder;
use super::sketch::quantiser;
use super::sketch::store::SketchRecords;
use crate::measures::same::Judge;
use crate::text::Sentence;
use crate::{Measure, Result};

/// The score of a pair and the gate's features, those of the headers first, unless the search would not ask the gate.
pub fn gate_case(judge: &mut Judge, a: &str, b: &str) -> Result<Option<(f64, Vec<f32>)>> {
    let a = judge.prepare(&Sentence::plain(a, Judge::HYPHENS)?);
    let b = judge.prepare(&Sentence::plain(b, Judge::HYPHENS)?);
    let (mut builder, mut sketches) = (SketchBuilder::default(), SketchRecords::default());
    for text in [&a, &b] {
        outline(judge, &text.text, &mut builder);
        sketches.push(&builder.finish(), 0)?;
    }
    let (x, y) = (sketches.at(0), sketches.at(1));
    let is_asked = x.is_outlined() && y.is_outlined() && x.numbers_agree(y);
    Ok((is_asked && a.fingerprint != b.fingerprint).then(|| {
        let bits = quantiser::distance(x.signs, y.signs);
        let of_headers = WeightedWords::of(x).features(y, bits);
        let of_outlines = gate::features([x.outline(), y.outline()], bits);
        (
            judge.score(&a, &b),
            [&of_headers[..], &of_outlines].concat(),
        )
    }))
}
