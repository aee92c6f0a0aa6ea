import shutil

from support import EXAMPLES, ROOT, TARGET, VERSION, quickly, run


def test_the_packaged_crate_builds_and_serves_an_ordinary_rusqlite_application(tmp_path):
    # Its own folder, since Cargo gives the library one file name whatever its source or features.
    target = TARGET / "packaged"
    # Other tests build the encoder, whose many crates take minutes.
    features = "--no-default-features", "--features=extension"
    run("cargo", "package", "--locked", "--allow-dirty", *features, cwd=ROOT, **quickly(target))
    name = f"sqlite-sts-{VERSION}"
    crate = target / f"package/{name}.crate"
    assert crate.stat().st_size < 10 << 20, "over the limit of crates.io"

    shutil.unpack_archive(crate, format="gztar")
    example = tmp_path / name / "examples/rust"
    shutil.copytree(EXAMPLES / "rust", example, ignore=shutil.ignore_patterns("target"))
    shutil.copy(ROOT / "Cargo.lock", example)
    printed = run("cargo", "run", "--", ROOT / "dist/sts", cwd=example, **quickly(target))

    directly, through_sql, duplicate = printed.splitlines()
    assert directly == through_sql and 0.5 < float(directly) < 1
    assert duplicate == "(3, 1)"
