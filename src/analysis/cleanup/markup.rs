//! Removes HTML and the targets of Markdown links, but keeps code and a tag that a text speaks of.

use super::code;
use super::edits::EditedText;
use crate::analysis::details::Detail;
use crate::analysis::urls;
use crate::text::Key;
use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, Tokenizer};
use std::convert::Infallible;
use std::ops::Range;

/// Tags that part their text from what surrounds it, and tags that do not. `del`, `s` and `sup`
/// change what a text says, so they are neither.
const BLOCKS: &str = "p div br hr li ul ol dl dt dd h1 h2 h3 h4 h5 h6 table thead tbody tfoot tr td th \
    caption colgroup col blockquote pre section article header footer main nav aside figure figcaption \
    details summary address html head body title center meta link img script style o:p";
const INLINE: &str =
    "a b i u em strong span font code tt kbd small big mark abbr cite q ins label wbr time";
const UNCLOSED: [&str; 7] = ["br", "hr", "img", "meta", "link", "wbr", "col"];
/// Tags that people put in prose for their effect, and seldom to show them.
const STYLES: [&str; 9] = ["b", "i", "u", "em", "strong", "br", "p", "code", "pre"];
/// The name under which a comment or a doctype is listed.
const COMMENT: &str = "!";
const LONGEST_TARGET: usize = 2000;

#[derive(Default)]
struct Tag {
    range: Range<usize>,
    name: &'static str,
    is_block: bool,
    closes: bool,
    attributes: usize,
    /// How many of its attributes have a value.
    values: usize,
    /// Its `href` or `src`.
    target: Option<String>,
}

impl Tag {
    fn named(name: &[u8], range: Range<usize>) -> Option<Self> {
        let find = |list: &'static str| list.split(' ').find(|it| it.as_bytes() == name);
        let block = find(BLOCKS);
        Some(Self {
            range,
            name: block.or_else(|| find(INLINE))?,
            is_block: block.is_some(),
            ..Self::default()
        })
    }

    fn hides_content(&self) -> bool {
        matches!(self.name, "script" | "style")
    }
}

/// Adds the known tags and the comments in a stretch of text, as a browser would find them.
fn find_tags(text: &str, stretch: Range<usize>, tags: &mut Vec<Tag>) {
    let (mut open, mut is_target) = (None::<Tag>, false);
    let mut emitter = CallbackEmitter::new(|event: CallbackEvent<'_>, span: Span<usize>| {
        let range = stretch.start + span.start..stretch.start + span.end;
        match (event, &mut open) {
            (CallbackEvent::OpenStartTag { name }, _) => open = Tag::named(name, range),
            (CallbackEvent::AttributeName { name }, Some(tag)) => {
                tag.attributes += 1;
                is_target = matches!((tag.name, name), ("a", b"href") | ("img", b"src"));
            }
            (CallbackEvent::AttributeValue { value }, Some(tag)) => {
                tag.values += 1;
                if is_target {
                    tag.target = Some(String::from_utf8_lossy(value).into());
                }
            }
            (CallbackEvent::CloseStartTag { .. }, Some(tag)) => {
                tag.range.end = range.end;
                tags.extend(open.take());
            }
            (CallbackEvent::EndTag { name }, _) => {
                let closes = true;
                tags.extend(Tag::named(name, range).map(|tag| Tag { closes, ..tag }));
            }
            (CallbackEvent::Comment { .. } | CallbackEvent::Doctype { .. }, _) => {
                // HTML takes `<?php ... ?>` and `</3` for comments too.
                let written = text.get(range.clone()).unwrap_or_default();
                let is_comment = written.starts_with("<!--") && written.ends_with("-->")
                    || matches!(written.get(..4), Some("<!DO" | "<!do"));
                tags.extend(is_comment.then(|| Tag {
                    range,
                    name: COMMENT,
                    ..Tag::default()
                }));
            }
            _ => {}
        }
        None::<Infallible>
    });
    emitter.naively_switch_states(true);
    Tokenizer::new_with_emitter(&text[stretch.clone()], emitter).for_each(drop);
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
    is_named && before.ends_with(' ') || is_bare && is_introduced
}

/// The tags that are there for their effect.
fn markup(text: &str) -> Vec<Tag> {
    let mut tags = Vec::new();
    code::prose(text).for_each(|stretch| find_tags(text, stretch, &mut tags));
    let mut end = 0;
    tags.retain(|tag| {
        let written = text
            .get(tag.range.clone())
            .filter(|_| tag.range.start >= end);
        end = end.max(tag.range.end);
        written.is_some_and(|it| it.starts_with('<') && it.ends_with('>'))
    });
    let seen: foldhash::HashSet<_> = tags.iter().map(|tag| (tag.name, tag.closes)).collect();
    tags.retain(|tag| {
        let (before, after) = (&text[..tag.range.start], &text[tag.range.end..]);
        let is_paired = seen.contains(&(tag.name, !tag.closes));
        // A cut-off page has tags at its ends, or against its words, with no partner.
        let is_placed = before.is_empty() && !after.starts_with(' ')
            || tag.closes && !before.ends_with(' ')
            || tag.is_block && (after.starts_with(char::is_alphanumeric) || before.ends_with('>'));
        // `a <b and c> d` is a comparison.
        let is_comparison = tag.attributes > 0 && tag.values == 0 && !before.is_empty();
        let stands_alone = is_placed && !tag.hides_content() || UNCLOSED.contains(&tag.name);
        tag.name == COMMENT
            || (is_paired || stands_alone && !is_comparison) && !is_spoken_of(text, &tag.range)
    });
    tags
}

/// Reads a page as a browser shows it. In a text that does not open with a tag, the markup may be
/// the very subject, so scripts stay and other tags become details.
pub(super) fn html(text: &str, details: &mut Vec<Detail>) -> Option<EditedText> {
    let tags = markup(text);
    let is_page = text[..tags.first()?.range.start].trim_start().is_empty()
        && (tags.iter()).any(|tag| !tag.hides_content() && tag.name != COMMENT);
    let mut out = EditedText::default();
    let mut tags = tags.into_iter().peekable();
    while let Some(tag) = tags.next() {
        let is_end = |next: &Tag| next.name == tag.name && next.closes && !tag.closes;
        if tag.hides_content() {
            if let Some(end) = tags.next_if(|next| is_page && is_end(next)) {
                out.replace(text, tag.range.start..end.range.end, "\n\n");
            }
            continue;
        }
        if matches!(tag.name, "code" | "pre" | "tt" | "kbd")
            && let Some(end) = tags.peek().filter(|next| is_end(next))
        {
            let inside = &text[tag.range.end..end.range.start];
            details.push(Detail::code(inside, tag.range.start..end.range.end));
        }
        let is_style = STYLES.contains(&tag.name) && tag.attributes == 0;
        if let Some(target) = &tag.target {
            details.extend(link(target, tag.range.clone()));
        } else if !(is_page || is_style || tag.closes) {
            let written = Key::of(&text[tag.range.clone()]);
            details.push(Detail::new(Key::of("<>"), written, tag.range.clone()));
        }
        let space = match tag.name {
            "br" => "\n",
            COMMENT => " ",
            _ if tag.is_block => "\n\n",
            _ => "",
        };
        out.replace(text, tag.range, space);
    }
    out.finish(text)
}

/// Where a link or an image leads. A short link does not tell.
fn link(target: &str, place: Range<usize>) -> Option<Detail> {
    let canonical = urls::canonical(target);
    let target = canonical.as_deref().unwrap_or(target);
    (!urls::is_shortened(target)).then(|| Detail::new(Key::of("href"), Key::of(target), place))
}

/// Leaves the text of `[text](target)` and `![text](target)`.
pub(super) fn markdown_links(text: &str, details: &mut Vec<Detail>) -> Option<EditedText> {
    let mut out = EditedText::default();
    for stretch in code::prose(text) {
        let (mut open, mut next) = (None, stretch.start);
        for at in memchr::memchr2_iter(b'[', b']', text[stretch.clone()].as_bytes()) {
            let at = stretch.start + at;
            if at < next {
                continue;
            }
            if text.as_bytes()[at] == b'[' {
                open = Some(at - usize::from(at > next && text[..at].ends_with('!'))..at + 1);
            } else if let Some(open) = open.take()
                && let Some((target, length)) = target(&text[at..stretch.end])
                // `grid[i][j](a.x)` and `make()[0](a.x)` are calls.
                && !text[..open.start].ends_with(|c: char| c.is_alphanumeric() || "])".contains(c))
            {
                next = at + length;
                details.extend(link(target, at..next));
                out.replace(text, open, "");
                out.replace(text, at..next, "");
            }
        }
    }
    out.finish(text)
}

/// The target in a leading `](target "title")`, and the length of all that.
fn target(text: &str) -> Option<(&str, usize)> {
    let rest = text.strip_prefix("](")?;
    let mut bytes = rest.bytes().take(LONGEST_TARGET);
    let end = bytes.position(|byte| matches!(byte, b')' | b'[' | b'\n'))?;
    let target = rest[..end].split(" \"").next()?;
    let is_link = target.contains(['/', '.', '#', ':']) && !target.contains(' ');
    (is_link && rest[end..].starts_with(')')).then_some((target, end + 3))
}
