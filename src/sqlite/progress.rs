//! Keeps a long job interruptible, and reports how far it is on request.

use super::host::Host;
use super::options::Options;
use crate::Result;
use std::io::Write;
use std::time::{Duration, Instant};

const REPORT_EVERY: Duration = Duration::from_secs(1);

pub struct Progress<'a> {
    host: &'a Host,
    name: &'a str,
    /// When to print next; never, if progress was not asked for.
    due: Option<Instant>,
}

impl<'a> Progress<'a> {
    pub fn new(host: &'a Host, name: &'a str, wanted: bool) -> Self {
        Self {
            host,
            name,
            due: wanted.then(|| Instant::now() + REPORT_EVERY),
        }
    }

    /// As the option `progress` says.
    pub fn asked(host: &'a Host, name: &'a str, options: &Options) -> Result<Self> {
        let wanted = options.boolean("progress")?.unwrap_or(false);
        Ok(Self::new(host, name, wanted))
    }

    /// Fails if the statement was interrupted, and prints `state` once a second.
    pub fn tick(&mut self, state: impl std::fmt::Display) -> Result<()> {
        if self.due.is_some_and(|due| due <= Instant::now()) {
            self.report(state);
        }
        self.host.poll()
    }

    /// Prints `state` now, if progress was asked for.
    pub fn report(&mut self, state: impl std::fmt::Display) {
        if let Some(due) = &mut self.due {
            *due = Instant::now() + REPORT_EVERY;
            // A closed standard error must not fail the job.
            let _ = writeln!(std::io::stderr(), "{}: {state}", self.name);
        }
    }
}
