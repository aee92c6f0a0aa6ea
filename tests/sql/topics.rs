//! `sts_topics`.
