//! Readers of outside formats: annotated texts and resource files.

pub mod annotation;
pub mod import;
