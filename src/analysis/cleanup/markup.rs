//! Removes HTML and the targets of Markdown links, but keeps a tag that a text speaks of.

use super::edits::EditedText;
use std::ops::Range;

/// Tags that part their text from what surrounds it, and tags that do not. `del`, `s` and `sup`
/// change what a text says, so they are neither.
const BLOCKS: &str = "p div br hr li ul ol dl dt dd h1 h2 h3 h4 h5 h6 table thead tbody tfoot tr td th \
    caption blockquote pre section article header footer main nav aside figure figcaption details \
    summary html head body title center meta link img script style o:p";
const INLINE: &str =
    "a b i u em strong span font code tt kbd small big mark abbr cite q ins label wbr time";
const UNCLOSED: [&str; 6] = ["br", "hr", "img", "meta", "link", "wbr"];
const LONGEST_TAG: usize = 2000;

struct Tag {
    range: Range<usize>,
    name: &'static str,
    is_block: bool,
    closes: bool,
}

fn tag(text: &str, start: usize) -> Option<Tag> {
    let bytes = &text.as_bytes()[start + 1..];
    let closes = bytes.first() == Some(&b'/');
    let bytes = &bytes[usize::from(closes)..];
    let length = bytes
        .iter()
        .take(12)
        .take_while(|b| b.is_ascii_alphanumeric() || **b == b':')
        .count();
    let find = |list: &'static str| {
        list.split(' ')
            .find(|name| name.as_bytes().eq_ignore_ascii_case(&bytes[..length]))
    };
    let (name, is_block) = find(BLOCKS)
        .map(|name| (name, true))
        .or(find(INLINE).map(|name| (name, false)))?;
    let end = memchr::memchr2(b'<', b'>', &bytes[..bytes.len().min(LONGEST_TAG)])
        .filter(|&end| bytes[end] == b'>')?;
    // `a <b and c> d` is a comparison.
    let attributes = bytes[length..end].trim_ascii();
    let is_tag = matches!(attributes, b"" | b"/")
        || attributes.contains(&b'=') && bytes[length].is_ascii_whitespace();
    is_tag.then_some(Tag {
        range: start..start + 2 + usize::from(closes) + end,
        name,
        is_block,
        closes,
    })
}

/// Whether the words around a tag make it the subject: `a <br> tag`.
fn is_spoken_of(text: &str, range: &Range<usize>) -> bool {
    let (before, after) = (&text[..range.start], &text[range.end..]);
    let is_named = [" tag", " element"]
        .iter()
        .any(|noun| after.starts_with(noun));
    let is_bare = after.starts_with([' ', '.', '?', ',']) || after.is_empty();
    let is_introduced = [" a ", " an ", " the ", "use ", "Use "]
        .iter()
        .any(|word| before.ends_with(word));
    (is_named && before.ends_with(' '))
        || is_bare && is_introduced
        || before.ends_with('`')
        || after.starts_with('`')
}

pub(crate) fn html(text: &str) -> Option<EditedText> {
    let starts = || memchr::memchr_iter(b'<', text.as_bytes());
    let mut seen = foldhash::HashSet::default();
    seen.extend(
        starts()
            .filter_map(|start| tag(text, start))
            .map(|tag| (tag.name, tag.closes)),
    );
    let (mut out, mut next, mut hidden) = (EditedText::default(), 0, None);
    let mut has_comments = true;
    for start in starts() {
        if start < next {
            continue;
        }
        let rest = &text[start..];
        let declaration = match rest.get(..4) {
            Some("<!--") if has_comments => {
                let end = rest.find("-->");
                has_comments = end.is_some();
                end.map(|end| end + 3)
            }
            Some("<!DO" | "<!do") => rest
                .bytes()
                .take(200)
                .position(|b| b == b'>')
                .map(|end| end + 1),
            _ => None,
        };
        if let Some(length) = declaration.filter(|_| hidden.is_none()) {
            next = start + length;
            out.replace(text, start..next, " ");
        }
        let Some(tag) = tag(text, start) else {
            continue;
        };
        let is_paired = seen.contains(&(tag.name, !tag.closes));
        // A cut-off page has tags at its ends, or against its words, with no partner.
        let is_placed = start == 0 && !text[tag.range.end..].starts_with(' ')
            || tag.closes && !text[..start].ends_with(' ')
            || tag.is_block && text[tag.range.end..].starts_with(char::is_alphanumeric);
        match hidden {
            Some((name, from)) if name == tag.name && tag.closes => {
                out.replace(text, from..tag.range.end, "\n\n");
                hidden = None;
            }
            Some(_) => {}
            None if is_spoken_of(text, &tag.range) => {}
            None if matches!(tag.name, "script" | "style") && is_paired && !tag.closes => {
                hidden = Some((tag.name, start))
            }
            None if is_paired || is_placed || UNCLOSED.contains(&tag.name) => {
                let space = if tag.name == "br" { "\n" } else { "\n\n" };
                out.replace(text, tag.range, if tag.is_block { space } else { "" });
            }
            None => {}
        }
    }
    out.finish(text)
}

/// Leaves the text of `[text](target)` and `![text](target)`.
pub(crate) fn markdown_links(text: &str) -> Option<EditedText> {
    let (mut out, mut open, mut next) = (EditedText::default(), None, 0);
    for at in memchr::memchr2_iter(b'[', b']', text.as_bytes()) {
        if at < next {
            continue;
        }
        if text.as_bytes()[at] == b'[' {
            open = Some(at - usize::from(at > next && text[..at].ends_with('!')));
            continue;
        }
        let Some((start, rest)) = open.take().zip(text[at..].strip_prefix("](")) else {
            continue;
        };
        let end = rest
            .bytes()
            .take(LONGEST_TAG)
            .position(|b| matches!(b, b')' | b'[' | b'\n'));
        let Some(end) = end.filter(|&end| rest.as_bytes()[end] == b')') else {
            continue;
        };
        let target = rest[..end].split(" \"").next().unwrap_or_default();
        // `handlers[0](event)` is a call.
        if target.contains(['/', '.', '#', ':'])
            && !target.contains(' ')
            && !text[..start].ends_with(char::is_alphanumeric)
        {
            next = at + 3 + end;
            out.replace(
                text,
                start..start + 1 + usize::from(text[start..].starts_with('!')),
                "",
            );
            out.replace(text, at..next, "");
        }
    }
    out.finish(text)
}
