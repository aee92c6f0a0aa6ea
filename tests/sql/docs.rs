//! Runs the examples, and the SQL in the docs, in the real shell.
//!
//! The `sql` blocks of a page run in order in one session. A `text` block that follows one is its
//! output. A block that opens with `sql,ignore` needs a file that is not shipped. In a script,
//! the comments that open with `-->` are its output.

use crate::host::{Db, project_folder, shell};
use std::{fs, path::Path, path::PathBuf};

fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let paths = entries.map(|entry| entry.unwrap().path());
    paths
        .filter(|path| path.extension().is_some_and(|e| e == extension))
        .collect()
}

/// What a user reads.
fn manual() -> Vec<PathBuf> {
    let readme = Path::new(env!("CARGO_MANIFEST_DIR")).join("README.md");
    let mut pages = [files("docs", "md"), files("docs/guides", "md")].concat();
    pages.push(readme);
    pages
}

fn all_pages() -> Vec<PathBuf> {
    let folders = [".", "benches", "docs", "docs/guides", "docs/contributing"];
    folders.map(|folder| files(folder, "md")).concat()
}

fn run(page: &Path, script: &str) -> String {
    let output = shell(project_folder().path(), ":memory:", script);
    assert!(
        output.status.success(),
        "{}: {}",
        page.display(),
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

/// Without what differs between releases of the shell: padding, alignment and rules.
fn cells(output: &str) -> Vec<String> {
    let is_rule = |line: &&str| line.chars().all(|c| c == '-' || c == ' ');
    let lines = output.lines().filter(|line| !is_rule(line));
    lines
        .map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "))
        .collect()
}

#[test]
fn every_example_in_the_docs_prints_what_it_shows() {
    let (mut checked, mut wrong) = (0, String::new());
    for page in all_pages() {
        let text = fs::read_to_string(&page).unwrap();
        let blocks: Vec<_> = text
            .split("\n```")
            .skip(1)
            .step_by(2)
            .map(|block| block.split_once('\n').unwrap())
            .collect();
        let mut script = String::from(".load dist/sts\n.mode column\n.headers on\n");
        let mut expected = Vec::new();
        for (i, (_, sql)) in blocks
            .iter()
            .enumerate()
            .filter(|(_, block)| block.0 == "sql")
        {
            script += &format!("{sql}\n.print @@@\n");
            expected.push((
                sql,
                blocks
                    .get(i + 1)
                    .filter(|next| next.0 == "text")
                    .map(|next| next.1),
            ));
        }
        for (printed, (sql, shown)) in run(&page, &script).split("@@@\n").zip(expected) {
            checked += 1;
            if shown.is_some_and(|shown| cells(shown) != cells(printed)) {
                wrong += &format!("\n{}:\n{sql}\nprints\n{printed}", page.display());
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
    assert!(checked > 10);
}

#[test]
fn every_example_script_prints_what_it_shows() {
    let scripts = files("examples", "sql");
    assert!(!scripts.is_empty());
    for path in scripts {
        let script = fs::read_to_string(&path).unwrap();
        let printed = run(&path, &script);
        let shown: Vec<_> = script
            .lines()
            .filter_map(|line| line.strip_prefix("--> "))
            .collect();
        assert!(!printed.is_empty());
        assert!(
            shown.is_empty() || printed.lines().eq(shown),
            "{}:\n{printed}",
            path.display()
        );
    }
}

#[test]
fn every_function_has_an_entry_in_the_reference() {
    let sql = "SELECT name FROM pragma_function_list WHERE name GLOB 'sts_*'
               UNION SELECT name FROM pragma_module_list WHERE name GLOB 'sts_*'";
    let names = Db::new().rows(sql, []);
    assert!(names.len() > 10);
    for name in names {
        assert!(
            include_str!("../../docs/reference.md").contains(&format!("### {name}\n")),
            "{name}"
        );
    }
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let anchor = |line: &str| {
        let heading = line.strip_prefix('#')?.trim_start_matches('#').trim();
        let is_kept = |c: &char| c.is_alphanumeric() || " -_".contains(*c);
        let kept: String = heading.chars().filter(is_kept).collect();
        Some(kept.to_lowercase().replace(' ', "-"))
    };
    let mut broken = Vec::new();
    for page in all_pages() {
        // Between backticks, brackets are code.
        let text = fs::read_to_string(&page).unwrap();
        let prose: String = text.split('`').step_by(2).collect();
        for rest in prose.split("](").skip(1) {
            let link = rest.split_once(')').unwrap().0;
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = match file {
                "" => page.clone(),
                _ => page.parent().unwrap().join(file),
            };
            let leads_there = fs::read_to_string(target).is_ok_and(|text| {
                heading.is_empty() || text.lines().filter_map(anchor).any(|a| a == heading)
            });
            if !leads_there && !link.starts_with("https://") {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_manual_stays_short() {
    let words = |page| fs::read_to_string(page).unwrap().split_whitespace().count();
    let total: usize = manual().into_iter().map(words).sum();
    assert!(total <= 11_000, "the manual has {total} words");
}
