//! Threads, interrupts and memory that can fail without aborting the host.

pub(crate) mod allowance;
pub(crate) mod bit_list;
pub(crate) mod memory;
pub(crate) mod prefetch;
pub(crate) mod threads;
