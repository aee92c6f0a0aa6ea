//! spaCy's `Doc.to_json()`. Tokens are cut from `text` by code point, and a root is its own head.

use super::document::{Document, JsonToken};
use super::draft::{Offsets, RawToken, assemble, head_out_of_range, token_name};
use super::json::{Str, Tokens, or_empty};
use crate::error::{Result, invalid};
use crate::text::{Annotation, Scheme, Sentence};

pub fn read(
    document: &Document<'_>,
    tokens: &[JsonToken<'_>],
    sentence: &mut Sentence,
) -> Result<()> {
    let Some(Str(text)) = &document.text else {
        return Err(invalid!(
            "missing field `text`, from which spaCy's tokens are cut"
        ));
    };
    let offsets = Offsets::new(text);
    let mut drafts = Vec::with_capacity(tokens.len());
    for (i, token) in tokens.iter().enumerate() {
        let (Some(id), Some(start), Some(end)) = (token.id, token.start, token.end) else {
            return Err(invalid!(
                "tokens[{i}]: missing field `id`, `start` or `end`"
            ));
        };
        let source = offsets.range(start, end);
        let source = source.map_err(|error| error.at(format!("tokens[{i}]")))?;
        let word = &text[source.clone()];
        let head = match token.head.filter(|&head| head != i64::from(id)) {
            None => None,
            // By id, not position, so that a user may drop white-space tokens.
            Some(head) => match tokens.binary_search_by_key(&Some(head), |t| t.id.map(i64::from)) {
                Ok(at) => Some(at as u32),
                Err(_) => return Err(head_out_of_range(head).at(token_name(id, word))),
            },
        };
        let entity = document.ents.as_ref().map(|Tokens(entities)| {
            let mut covering = entities.iter().filter(|e| e.start <= start && end <= e.end);
            covering
                .next()
                .map_or(("O", false), |e| (&*e.label.0, e.start < start))
        });
        let (entity, continues_entity) = entity.unwrap_or_default();
        let note = Annotation {
            lemma: or_empty(&token.lemma),
            pos: match or_empty(&token.tag) {
                "" => or_empty(&token.pos),
                tag => tag,
            },
            entity,
            continues_entity,
            head,
            dep: or_empty(&token.dep),
        };
        let begins_entity = !continues_entity;
        drafts.push(RawToken {
            word,
            source: Some(source),
            glued: None,
            begins_entity,
            note,
        });
    }
    assemble(Some(text), drafts, Some(Scheme::Spacy), sentence)
}
