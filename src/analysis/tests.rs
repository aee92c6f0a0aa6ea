use super::*;

fn read(words: &mut WordCache, text: &str) -> Analysis {
    Analysis::of(words, &Sentence::plain(text, Hyphens::Split).unwrap())
}

/// Checks each line of `a | b`, and fails with all that do not hold.
fn check(cases: &str, are_equal: bool) {
    let mut words = WordCache::default();
    let failures = cases
        .lines()
        .filter(|line| !line.starts_with("# "))
        .filter_map(|line| {
            let line = line.replace("\\n", "\n");
            let [a, b] =
                <[_; 2]>::from(line.split_once(" | ").unwrap()).map(|text| read(&mut words, text));
            let shown = [&a, &b].map(|it| {
                it.words(&words)
                    .map(|w| w.spelling.as_str())
                    .collect::<Vec<_>>()
            });
            (a.is_written_as(&b) != are_equal || !are_equal && a.fingerprint == b.fingerprint)
                .then(|| format!("{line}: {shown:?}"))
        });
    let failures: Vec<_> = failures.collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn other_spellings_of_one_text_read_as_equal() {
    check(include_str!("../../tests/meaning/equal.txt"), true);
}

#[test]
fn small_marks_that_change_a_text_are_kept() {
    check(include_str!("../../tests/meaning/unequal.txt"), false);
    check(include_str!("../../tests/meaning/misread.txt"), false);
}

/// A stored index trusts its sketches only while the model's id stays, so that must follow the reading.
#[test]
fn the_version_of_the_reading_rises_when_it_changes() {
    let mut words = WordCache::default();
    let cases = include_str!("../../tests/meaning/equal.txt")
        .lines()
        .take(100);
    let mut digest = Key::default();
    for text in cases.flat_map(|line| line.split(" | ")) {
        let analysis = read(&mut words, text);
        let keys = analysis
            .words(&words)
            .map(|word| word.key.and(Key(word.importance.to_bits().into())));
        digest = keys.fold(digest, Key::and);
    }
    assert_eq!(
        (crate::lexicon::model::READING_VERSION, digest.0),
        (2, 8161493478385837941),
        "raise READING_VERSION, unless only the cases or the model have changed"
    );
}

/// Random joins of the marks and words that have rules of their own.
#[test]
fn any_jumble_is_read_and_its_items_stand_at_tokens() {
    let parts: Vec<_> = "- -- – . .. , : ; ' \" ` ``` * _ ~ ^ % $ / \\ ( ) [ ] { } < > = + & &amp; &lt; &#146; \
        <p> </p> <b> </b> <a\thref=x> </a> <script> </script> <code> </code> <!-- --> ](a.b) \n \u{301} é 東 \
        0 5 12 1.500 1e v1.2 12:30 2027 half an a hour quarter to pm at night m Mb kg ml and minus \
        version million UTC March shutting down off no longer I d MM https://a.com/B Re: (AP) ich und n't 's"
        .split(' ')
        .collect();
    let (mut words, mut rng) = (WordCache::default(), fastrand::Rng::with_seed(5));
    let mut last = read(&mut words, "");
    for turn in 0..20_000 {
        let mut part = |_| [parts[rng.usize(..parts.len())], ["", " "][rng.usize(..2)]];
        let text: String = (0..1 + turn % 12).flat_map(&mut part).collect();
        let sentence = Sentence::plain(&text, Hyphens::Split).unwrap();
        let analysis = Analysis::of(&mut words, &sentence);
        let reworded = Analysis::reworded(&words, [&analysis, &last]);
        let items = &reworded.as_ref().map_or(&analysis, |it| &it[0]).items;
        let is_placed = |item: &Item| item.start < item.end && item.tokens().end <= sentence.len();
        assert!(
            items.iter().all(is_placed) && analysis.is_written_as(&analysis),
            "{text:?}"
        );
        last = analysis;
    }
}

#[test]
fn every_number_below_ten_thousand_reads_as_its_figures() {
    let small: Vec<_> =
        "zero one two three four five six seven eight nine ten eleven twelve thirteen \
        fourteen fifteen sixteen seventeen eighteen nineteen"
            .split_whitespace()
            .collect();
    let tens: Vec<_> = "twenty thirty forty fifty sixty seventy eighty ninety"
        .split(' ')
        .collect();
    let mut words = WordCache::default();
    for number in 1..10_000 {
        let mut parts = Vec::new();
        for (count, scale) in [(number / 1000, "thousand"), (number / 100 % 10, "hundred")] {
            parts.extend((count > 0).then(|| format!("{} {scale}", small[count])));
        }
        parts.extend((number > 100 && number % 100 > 0).then(|| "and".into()));
        parts.extend(match (number % 100, number % 10) {
            (0, _) => None,
            (rest @ ..20, _) => Some(small[rest].into()),
            (rest, 0) => Some(tens[rest / 10 - 2].into()),
            (rest, unit) => Some(format!("{}-{}", tens[rest / 10 - 2], small[unit])),
        });
        let cardinal = parts.join(" ");
        let endings = [
            ("one", "first"),
            ("two", "second"),
            ("three", "third"),
            ("ve", "fth"),
            ("eight", "eighth"),
            ("nine", "ninth"),
            ("y", "ieth"),
            ("", "th"),
        ];
        let ordinal = endings
            .iter()
            .find_map(|(old, new)| Some([cardinal.strip_suffix(old)?, new].concat()));
        for (spelt, figures) in [
            (cardinal, number.to_string()),
            (ordinal.unwrap(), format!("{number}th")),
        ] {
            assert_eq!(
                read(&mut words, &spelt).fingerprint,
                read(&mut words, &figures).fingerprint,
                "{spelt}"
            );
        }
    }
}
