//! CoNLL-U: ten tab-separated columns for each word, and a blank line after each sentence.

use super::draft::{RawToken, assemble, is_spelt_in, sentence_head, token_name};
use crate::error::{Result, excerpt, invalid};
use crate::runtime::allowance::Allowance;
use crate::text::{Annotation, MAX_TOKENS, Sentence, check_size, too_many_tokens};

/// Reads one or more CoNLL-U sentences as one text.
pub fn read_conllu(source: &str) -> Result<Sentence> {
    check_size(source.len())?;
    Allowance::default().spend_on_text(source.len(), 0)?;
    let mut reader = ConlluReader::default();
    for (number, line) in source.trim_start_matches('\u{FEFF}').lines().enumerate() {
        let read = reader.read_line(line);
        read.map_err(|error| error.at(format!("line {}", number + 1)))?;
    }
    reader.end_sentence()?;
    let text = (reader.texts.len() == reader.sentences).then(|| reader.texts.join(" "));
    let mut sentence = Sentence::default();
    assemble(text.as_deref(), reader.drafts, None, &mut sentence)?;
    Ok(sentence)
}

#[derive(Default)]
struct ConlluReader<'a> {
    drafts: Vec<RawToken<'a>>,
    /// The HEAD column of the sentence being read.
    heads: Vec<i64>,
    sentences: usize,
    /// The `# text =` comments.
    texts: Vec<&'a str>,
    /// The last word number, the spelling and the MISC column of the latest multiword token.
    range: Option<(usize, &'a str, &'a str)>,
    glue_next: bool,
}

impl<'a> ConlluReader<'a> {
    fn read_line(&mut self, line: &'a str) -> Result<()> {
        if line.trim().is_empty() {
            return self.end_sentence();
        }
        if line.starts_with('#') {
            self.texts.extend(line.strip_prefix("# text = "));
            return Ok(());
        }
        let columns: Vec<_> = line.splitn(11, '\t').collect();
        let [id, word, lemma, upos, xpos, _, head, dep, _, misc] = columns[..] else {
            return Err(invalid!(
                "expected 10 tab-separated columns in {}",
                excerpt(line)
            ));
        };
        if let Some((_, last)) = id.split_once('-') {
            self.range = last.parse().ok().map(|last| (last, word, misc));
            return Ok(());
        }
        if id.contains('.') {
            return Ok(());
        }
        let number = self.heads.len() + 1;
        if id.parse() != Ok(number) {
            return Err(invalid!("expected ID {number}, found {}", excerpt(id)));
        }
        if self.drafts.len() == MAX_TOKENS {
            return Err(too_many_tokens());
        }
        let parsed = if head == "_" { Ok(0) } else { head.parse() };
        let head = parsed.map_err(|_| invalid!("HEAD {} is not a number", excerpt(head)))?;
        self.heads.push(head);

        let set = |column: &'a str| if column == "_" { "" } else { column };
        let note = Annotation {
            lemma: set(lemma),
            pos: set(if xpos == "_" { upos } else { xpos }),
            dep: set(dep),
            ..Annotation::default()
        };
        let glued = Some(self.glue_next);
        self.drafts.push(RawToken {
            word,
            glued,
            note,
            ..RawToken::default()
        });
        let no_space = |misc: &str| misc.split('|').any(|item| item == "SpaceAfter=No");
        self.glue_next = match self.range {
            Some((last, spelling, _)) if number < last => is_spelt_in(word, spelling),
            Some((last, _, misc)) if number == last => no_space(misc),
            _ => no_space(misc),
        };
        Ok(())
    }

    fn end_sentence(&mut self) -> Result<()> {
        let count = self.heads.len();
        let first = self.drafts.len() - count;
        for (i, (draft, head)) in self.drafts[first..]
            .iter_mut()
            .zip(self.heads.drain(..))
            .enumerate()
        {
            let head = sentence_head(head, first, count);
            draft.note.head = head.map_err(|error| error.at(token_name(i + 1, draft.word)))?;
        }
        self.sentences += usize::from(count > 0);
        self.range = None;
        Ok(())
    }
}
