//! The aggregates `sts_pearson` and `sts_spearman`.

use crate::learn::correlation::{Moments, spearman};
use crate::runtime::memory;
use crate::sqlite::host::in_function;
use crate::sqlite::value::{in_argument, number};
use rusqlite::Result;
use rusqlite::functions::{Aggregate, Context};

pub struct Pearson;
pub struct Spearman;

/// The two arguments, unless one is NULL.
fn point(name: &str, context: &Context<'_>) -> Result<Option<[f64; 2]>> {
    let argument = |i| number(context.get_raw(i)).map_err(in_argument(i));
    in_function(name, || Ok(argument(0)?.zip(argument(1)?).map(Into::into)))
}

impl Aggregate<Moments, Option<f64>> for Pearson {
    fn init(&self, _: &mut Context<'_>) -> Result<Moments> {
        Ok(Moments::default())
    }

    fn step(&self, context: &mut Context<'_>, moments: &mut Moments) -> Result<()> {
        if let Some(point) = point("sts_pearson", context)? {
            moments.add(point);
        }
        Ok(())
    }

    fn finalize(&self, _: &mut Context<'_>, moments: Option<Moments>) -> Result<Option<f64>> {
        Ok(moments.and_then(|moments| moments.pearson()))
    }
}

impl Aggregate<Vec<[f64; 2]>, Option<f64>> for Spearman {
    fn init(&self, _: &mut Context<'_>) -> Result<Vec<[f64; 2]>> {
        Ok(Vec::new())
    }

    fn step(&self, context: &mut Context<'_>, points: &mut Vec<[f64; 2]>) -> Result<()> {
        let point = point("sts_spearman", context)?;
        in_function("sts_spearman", || {
            point.map_or(Ok(()), |point| memory::push(points, point))
        })
    }

    fn finalize(&self, _: &mut Context<'_>, points: Option<Vec<[f64; 2]>>) -> Result<Option<f64>> {
        Ok(points.and_then(spearman))
    }
}
