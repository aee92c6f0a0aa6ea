//! Short lists of names, each kept as one string.

/// Whether a lower-case list has this entry, in any case. Spaces part its entries, and `_` stands for a
/// space inside one.
pub(crate) fn is_listed(list: &str, entry: &str) -> bool {
    let (list, entry) = (list.as_bytes(), entry.as_bytes());
    let is_equal =
        |(&x, &y): (&u8, &u8)| x != b' ' && (x == y.to_ascii_lowercase() || (x, y) == (b'_', b' '));
    entry.first().is_some_and(|first| {
        memchr::memchr_iter(first.to_ascii_lowercase(), list).any(|at| {
            let end = at + entry.len();
            (at == 0 || list[at - 1] == b' ')
                && (end == list.len() || list.get(end) == Some(&b' '))
                && list[at..end].iter().zip(entry).all(is_equal)
        })
    })
}
