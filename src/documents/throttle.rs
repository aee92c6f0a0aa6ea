//! Spaces out the checks for an interrupt in a loop of small steps.

use crate::Result;

/// Calls `tick` at the first step, and then at one in 64.
pub(crate) fn every_so_often(mut tick: impl FnMut() -> Result<()>) -> impl FnMut() -> Result<()> {
    let mut steps = 0_usize;
    move || {
        steps += 1;
        if steps % 64 == 1 { tick() } else { Ok(()) }
    }
}
