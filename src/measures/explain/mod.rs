//! `sts_explain`: the reasons for a score, laid out for a person at an 80-column terminal.

mod drawing;
mod layout;

use super::same::{Account, Change, DEFAULT_THRESHOLD, Report, Unexplained};
use drawing::Panel;
use layout::{MARKS, WIDTH, WordLayout, fit};
use std::ops::Range;
use unicode_width::UnicodeWidthStr;

/// The width of the labels under the drawing.
const LABEL: usize = 11;
/// Long texts are cut to so many panels, and so many conflicts.
const MOST_PANELS: usize = 6;
const MOST_CONFLICTS: usize = 8;
const MOST_REASONS: usize = 3;
/// The width of a score's bar.
const BAR: usize = 20;

/// Draws the links between two texts, then lists what is unmatched, the conflicts and the scores.
///
/// `texts` are those that the report's spans refer to. The result has a bounded size.
pub fn explain(texts: [&str; 2], report: &Report) -> String {
    let report = report.clone();
    render(
        texts,
        &Account {
            report,
            ..Account::default()
        },
    )
}

/// As [`explain`], with what was set aside and the reasons that are no conflicts.
pub(crate) fn render(texts: [&str; 2], account: &Account) -> String {
    let report = &account.report;
    let layout = WordLayout::new(texts, &report.links, &account.shared);
    let mut lines = draw(&layout);
    let legend = MARKS
        .iter()
        .filter(|(mark, _)| layout.wires.iter().any(|wire| wire.mark == *mark));
    let legend: Vec<_> = legend
        .skip_while(|(mark, _)| *mark == MARKS[0].0)
        .map(|(mark, meaning)| format!("{mark} {meaning}"))
        .collect();
    let mut list = |label: &str, value: &str| {
        if !value.is_empty() {
            lines.push(format!("{label:LABEL$}{}", fit(value, WIDTH - LABEL)));
        }
    };
    list("key", &legend.join("   "));
    let spans = |side: usize, spans: &[Range<usize>]| {
        listed(spans.iter().map(|span| &texts[side][span.clone()]))
    };
    let shared = account.shared[0].iter().map(|span| &texts[0][span.clone()]);
    let count: usize = shared.map(|run| run.split_whitespace().count()).sum();
    if count > 0 {
        let unit = if count == 1 { "word" } else { "words" };
        list(
            "set aside",
            &format!("in both, {count} {unit}: {}", spans(0, &account.shared[0])),
        );
    }
    for (side, name) in ["a", "b"].into_iter().enumerate() {
        if !account.ignored[side].is_empty() {
            list(
                "set aside",
                &format!("in {name}: {}", spans(side, &account.ignored[side])),
            );
        }
    }
    for (side, label) in ["only in a", "only in b"].into_iter().enumerate() {
        list(label, &spans(side, &report.unmatched[side]));
    }
    if report.conflicts.is_empty() && account.is_unrelated {
        list("reason", "they have little in common");
    } else if report.conflicts.is_empty() {
        let mut reasons: Vec<String> = Vec::new();
        for reason in account.unexplained.iter().map(|it| reason(texts, it)) {
            if reasons.len() == MOST_REASONS {
                break;
            } else if !reasons.contains(&reason) {
                list("reason", &reason);
                reasons.push(reason);
            }
        }
    }
    for conflict in report.conflicts.iter().take(MOST_CONFLICTS) {
        let kind = conflict.kind.name();
        let room = WIDTH - LABEL - kind.len() - ": \"\" vs \"\"".len();
        let [a, b] = [0, 1].map(|side| fit(&texts[side][conflict.spans[side].clone()], room));
        let a = fit(&a, room - b.width().min(room / 2));
        let b = fit(&b, room - a.width());
        list("conflict", &format!("{kind}: \"{a}\" vs \"{b}\""));
    }
    if let Some(more @ 1..) = report.conflicts.len().checked_sub(MOST_CONFLICTS) {
        list("conflict", &format!("and {more} more"));
    }
    let verdict = match report.same {
        DEFAULT_THRESHOLD.. => "the same",
        0.5.. => "perhaps the same",
        _ => "not the same",
    };
    if let Some((similarity, may_account)) = account.encoder {
        let remark = match may_account {
            true if report.same >= DEFAULT_THRESHOLD => " accounts for the rewording",
            false if report.same < DEFAULT_THRESHOLD => " cannot account for this",
            _ => "",
        };
        list("encoder", &format!("{}{remark}", gauge(similarity)));
    }
    list("sts_score", &gauge(report.score));
    list("sts_same", &format!("{} {verdict}", gauge(report.same)));
    lines.join("\n")
}

/// Names a difference that keeps two texts apart.
fn reason(texts: [&str; 2], difference: &Unexplained) -> String {
    let side = usize::from(difference.spans[0].is_none());
    let name = ["a", "b"][side];
    let word = |side: usize, width: usize| {
        let span = difference.spans[side].clone().unwrap_or_default();
        format!("\"{}\"", fit(&texts[side][span], width))
    };
    let (own, [a, b]) = (word(side, 36), [0, 1].map(|side| word(side, 20)));
    match difference.change {
        Change::Added => format!("nothing accounts for {own} in {name}"),
        Change::Replaced => format!("{a} may not mean {b}"),
        Change::Inflected => format!("{a} and {b} differ in form"),
        Change::Moved => format!("{own} stands in another place"),
        Change::Reordered => "the words stand in another order".into(),
        Change::Mood => "they state or ask in different ways".into(),
        Change::Unread => format!("{own} in {name} cannot be read as English"),
        Change::Sentence => format!("no sentence matches {own} in {name}"),
    }
}

/// As many of some words as could fit a line, with commas between them.
fn listed<'a>(words: impl Iterator<Item = &'a str>) -> String {
    let mut words: Vec<_> = words.take(WIDTH).map(|word| fit(word, WIDTH)).collect();
    words.dedup();
    words.join(", ")
}

/// The panels, each with an empty line after it. Of too many, those that differ are shown first.
fn draw(layout: &WordLayout) -> Vec<String> {
    let panels = Panel::split(layout);
    let mut shown: Vec<_> = (0..panels.len()).collect();
    shown.sort_by_key(|&at| std::cmp::Reverse(panels[at].interest()));
    shown.truncate(MOST_PANELS);
    let (mut lines, mut skipped) = (Vec::new(), 0);
    for (at, panel) in panels.iter().enumerate() {
        let is_shown = shown.contains(&at);
        skipped += if is_shown { 0 } else { panel.words() };
        if skipped > 0 && (is_shown || at + 1 == panels.len()) {
            lines.extend([format!("   … {skipped} words not shown …"), String::new()]);
            skipped = 0;
        }
        if is_shown {
            lines.extend(panel.draw());
            lines.push(String::new());
        }
    }
    lines
}

/// A score as figures and a bar. It is rounded down, so that 0.797 never reads as enough.
fn gauge(score: f64) -> String {
    let filled = (score * BAR as f64).round() as usize;
    let figures = (score * 100.0 + 1e-4).floor() / 100.0;
    format!(
        "{figures:.2} {}{}",
        "█".repeat(filled),
        "░".repeat(BAR - filled)
    )
}
