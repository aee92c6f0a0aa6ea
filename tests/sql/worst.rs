//! The texts that cost the most to read and to compare.

pub const MB: usize = 1 << 20;

pub fn words(count: usize, word: impl Fn(usize) -> String) -> String {
    (0..count).map(word).collect::<Vec<_>>().join(" ")
}

/// A different run of letters for each number.
pub fn letters(number: usize) -> String {
    format!("{number:04}")
        .bytes()
        .map(|digit| char::from(digit - b'0' + b'a'))
        .collect()
}

fn parsed(token: impl Fn(usize) -> (String, usize, &'static str)) -> String {
    let tokens = (1..2000)
        .map(token)
        .map(|(word, head, rest)| format!(r#",{{"word":"{word}","head":{head},{rest}}}"#));
    format!(
        r#"{{"tokens":[{{"word":"saw","pos":"VBD","dep":"root"}}{}]}}"#,
        tokens.collect::<String>()
    )
}

/// Texts within every measure's limits. The two `side`s differ, since equal texts need no work.
pub fn worst_texts(side: usize) -> Vec<(&'static str, String)> {
    let dog = |_| ["dog", "dogs"][side].to_owned();
    let kin = |i| format!("{}{}", ["p", "q"][side], letters(i % 300));
    let long = |unit: &str| unit.repeat((4 * MB - 8) / unit.len() - side);
    let (object, name) = (
        r#""pos":"NN","dep":"obj""#,
        r#""pos":"NNP","dep":"conj","entity":"B-ORG""#,
    );
    vec![
        ("one word repeated", words(2000 - side, |_| "dog".into())),
        ("one lemma repeated", words(2000, dog)),
        (
            "two words at random",
            words(2000, |i| {
                ["dog", "the"][fastrand::Rng::with_seed((2 * i + side) as u64).usize(..2)].into()
            }),
        ),
        ("all words paraphrases", words(2000, kin)),
        (
            "all words different",
            words(2000, |i| letters(2 * i + side)),
        ),
        ("all numbers", words(2000, |i| (2 * i + side).to_string())),
        (
            "all negations",
            words(2000 - side, |i| {
                ["not", "hot", "never", "cold"][(i + side) % 4].into()
            }),
        ),
        (
            "all roles",
            words(2000, |i| {
                ["from", "Leeds", "to", "York"][(i + 2 * side * (i % 2)) % 4].into()
            }),
        ),
        (
            "one long name",
            words(2000, |i| format!("A{}", letters(i * side))),
        ),
        (
            "acronyms and names",
            words(2000, |i| ["AA", ["Ab", "Ac", "and"][i % 3]][side].into()),
        ),
        ("compounds", words(2000, |_| ["aa", "aaaa"][side].into())),
        (
            "hyphens",
            words(660, |i| ["a-a", ["a", "a-a-a"][i % 2]][side].into()),
        ),
        ("a flat parse", parsed(|i| (dog(i), 0, object))),
        (
            "a flat parse of paraphrases",
            parsed(|i| (kin(i), 0, object)),
        ),
        (
            "a flat parse of names",
            parsed(|i| (["Al", "AL"][i * side % 2].repeat(1 + side), 0, name)),
        ),
        (
            "a chain parse",
            parsed(|i| (dog(i), i - 1, r#""pos":"NN","dep":"conj""#)),
        ),
        (
            "a parse in two fans",
            parsed(|i| (dog(i), i.min(1000) - 1, r#""pos":"NN","dep":"prep""#)),
        ),
        (
            "2,000 words of 2 KB",
            words(2000, |i| "ab".repeat(1040) + &letters(2 * i + side)),
        ),
        ("one 4 MB word", long("a")),
        ("one 4 MB word of capitals", long("İ")),
        ("one 4 MB number", long("7")),
        ("4 MB of combining marks", long("\u{301}\u{316}")),
        ("4 MB of spaces", long(" ") + "a"),
    ]
}

/// Texts that look small to a check of size or of tokens, but not to a careless reader.
pub fn hostile_texts() -> Vec<String> {
    let filled = |start: &str, unit: &str, end: &str| {
        format!("{start}{}{end}", unit.repeat((4 * MB - 200) / unit.len()))
    };
    let overlapping = words(1999, |i| {
        format!(r#"{{"id":{i},"start":0,"end":1000000}},"#)
    });
    vec![
        filled(r#"[[{"id":1,"text":"a"}]"#, ",[]", "]"),
        filled(r#"{"sentences":[[]"#, ",[]", "]}"),
        filled(r#"{"sentences":[{"tokens":[]}"#, r#",{"tokens":[]}"#, "]}"),
        filled(r#"[[{"text":"a","id":[1"#, ",1", "]}]]"),
        filled("{", r#""tokens""#, ""),
        filled(r#"{"tokens":[{"word":"a","x":"#, "[", ""),
        format!(
            r#"{{"text":"{}","tokens":[{overlapping}{{"id":1999,"start":0,"end":1}}]}}"#,
            "é".repeat(MB)
        ),
        filled("", "a-", ""),
        filled("", "'", ""),
    ]
}

/// Texts at the limit of the built-in model, 50,000 tokens.
pub fn worst_documents(side: usize) -> Vec<(&'static str, String)> {
    const TOKENS: usize = 50_000;
    const NOUNS: [&str; 8] = [
        "dog", "cat", "van", "car", "road", "street", "hound", "truck",
    ];
    let random = |i: usize| fastrand::Rng::with_seed((2 * i + side) as u64).usize(..);
    let noun = |i: usize| NOUNS[random(i) % 8];
    let each = |tokens: usize, unit: &dyn Fn(usize) -> String| words(TOKENS / tokens, unit);
    // Sentences of `length` tokens, the stop among them.
    let prose = |length: usize, word: &dyn Fn(usize) -> String| {
        each(length, &|i| {
            words(length - 1, |j| word(i * length + j)) + "."
        })
    };
    let turned = |i: usize| [i, TOKENS - i][side];
    vec![
        (
            "one sentence of one word",
            each(1, &|_| ["dog", "dogs"][side].into()),
        ),
        ("one sentence of near words", each(1, &|i| noun(i).into())),
        (
            "one sentence of new words",
            each(1, &|i| letters(2 * i + side)),
        ),
        ("one sentence, backwards", each(1, &|i| letters(turned(i)))),
        (
            "one sentence of typos",
            each(1, &|i| {
                ["station", "sattion"][side].to_owned() + &letters(i)
            }),
        ),
        (
            "one sentence of numbers",
            each(1, &|i| (2 * i + side).to_string()),
        ),
        (
            "one spoken number",
            each(1, &|i| {
                ["hundred", "two", "and", "million"][(i + side) % 4].into()
            }),
        ),
        (
            "one sentence of negations",
            each(1, &|i| {
                ["not", "hot", "never", "cold"][random(i) % 4].into()
            }),
        ),
        (
            "one sentence of roles",
            each(2, &|i| {
                format!("{} {}", ["from", "to"][(i + side) % 2], noun(i))
            }),
        ),
        (
            "one long name",
            each(1, &|i| format!("A{}", letters(i * side))),
        ),
        ("sentences of one word", prose(2, &|i| noun(i).into())),
        ("sentences of near words", prose(10, &|i| noun(i).into())),
        (
            "sentences of new words",
            prose(10, &|i| letters(2 * i + side)),
        ),
        ("sentences of 96 near words", prose(96, &|i| noun(i).into())),
        (
            "sentences of 96 numbers",
            prose(96, &|i| (random(i) % 500).to_string()),
        ),
        (
            "sentences, backwards",
            each(5, &|i| format!("The {} was late.", letters(turned(i)))),
        ),
        (
            "one fact in each sentence",
            each(6, &|i| {
                format!("Crate {} holds {} jars.", letters(i), i + side)
            }),
        ),
        (
            "dates and times",
            each(12, &|i| {
                format!(
                    "2027-03-{:02} at {}:30 pm,",
                    1 + (i + side) % 28,
                    1 + i % 12
                )
            }),
        ),
        (
            "markup",
            each(32, &|i| {
                format!("<p>[{}](https://t.co/a{i}) &amp;</p>", noun(i))
            }),
        ),
        (
            "camelCase",
            each(2, &|i| {
                words(16, |j| format!("X{}", letters(i + j + side))).replace(' ', "")
            }),
        ),
    ]
}

/// 4 MB of something that opens and never closes, or that a reader strips again and again.
pub fn unclosed_markup() -> Vec<String> {
    let units = [
        "<",
        "<a ",
        "<!--",
        "<script>",
        "<b></b>",
        "[",
        "[a](",
        "&",
        "&#",
        "&amp;",
        "`",
        "*",
        "Re: ",
        "> ",
        "http://",
        "a?utm_a=b&",
        "1/",
        "1,",
        "1:",
        "aB",
        "\u{AD}",
        "\n",
        "a.",
        "ﷺ",
    ];
    units
        .map(|unit| unit.repeat((4 * MB - 8) / unit.len()))
        .into()
}
