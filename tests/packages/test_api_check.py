"""The check of the crate's API must fail for each kind of break, and for nothing else."""

import json
import runpy
from pathlib import Path

import pytest
from support import ROOT, run

CHECK = runpy.run_path(str(ROOT / ".ci/check_api.py"))
RELEASED = """
pub mod a { pub fn f(x: u8) -> super::Plan { todo!() } }
#[derive(Clone)] pub struct Plan { pub threads: usize }
pub struct Opaque { inner: u8 }
impl Opaque { pub fn get(&self) {} }
pub enum Kind { A, B(u8) }
pub trait Measure { fn score(&self); fn forget(&self) {} }
"""


def describe(source):
    Path("sts.rs").write_text(source)
    flags = ["--edition=2024", "--crate-type=lib", *CHECK["RUSTDOC_FLAGS"]]
    run("rustdoc", *flags, "sts.rs", RUSTC_BOOTSTRAP=1)
    return json.loads(Path("doc/sts.json").read_text())


def breaks(before, after):
    assert before in RELEASED
    old = CHECK["Api"](describe(RELEASED))
    return list(CHECK["breaks"](old, CHECK["Api"](describe(RELEASED.replace(before, after)), old)))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("pub fn f", "pub(crate) fn f"),
        ("pub mod a { pub fn f", "#[doc(hidden)] pub mod a { pub fn g"),
        ("x: u8", "x: u16"),
        ("pub fn get", "pub unsafe fn get"),
        ("pub fn get", "fn get"),
        ("#[derive(Clone)]", ""),
        ("pub threads: usize", "pub threads: usize, pub exact: bool"),
        ("pub threads: usize", "pub threads: usize, exact: bool"),
        ("inner: u8", "inner: *const u8"),
        ("B(u8)", "B(u8), C"),
        ("B(u8)", "B(i8)"),
        ("pub enum", "#[non_exhaustive] pub enum"),
        ("fn forget(&self) {}", "fn forget(&self);"),
        ("fn score(&self);", "fn score(&self); fn bytes(&self);"),
    ],
)
def test_a_break_is_found(before, after):
    assert breaks(before, after)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("pub mod a", "#[doc(hidden)] pub mod a"),
        ("x: u8", "renamed: u8"),
        ("inner: u8", "inner: u16, more: u8"),
        ("fn score(&self);", "fn score(&self); fn bytes(&self) {}"),
        (
            "#[derive(Clone)] pub struct Plan { pub threads: usize }",
            "pub use b::New as Plan; mod b { #[derive(Clone)] pub struct New { pub threads: usize } }",
        ),
    ],
)
def test_a_harmless_change_passes(before, after):
    assert not breaks(before, after)
