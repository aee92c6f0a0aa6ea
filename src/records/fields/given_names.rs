//! What is known of given names: which exist, for which sex, and which are forms of one name.

use foldhash::HashMap;
use once_cell::sync::Lazy;
use smallvec::SmallVec;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Sex {
    Female,
    Male,
}

#[derive(Debug, Default)]
pub(super) struct KnownName {
    pub is_given: bool,
    /// A rare given name may also be a slip for a common one.
    pub is_common: bool,
    /// Whether it is more often a surname.
    pub is_surname: bool,
    sex: Option<Sex>,
    /// The first word of each line that lists it as a form, and whether it is often a name of its own.
    forms: SmallVec<[(&'static str, bool); 1]>,
}

static NAMES: Lazy<HashMap<&'static str, KnownName>> = Lazy::new(|| {
    let mut names = HashMap::<_, KnownName>::default();
    let sex = |mark: &str| match mark.bytes().next() {
        Some(b'f' | b'F') => Some(Sex::Female),
        Some(b'm' | b'M') => Some(Sex::Male),
        _ => None,
    };
    let census = include_str!("../../../resources/records/names.tsv").lines();
    for (name, marks) in census.filter_map(|line| line.split_once('\t')) {
        let known = KnownName {
            is_given: marks.contains(|mark| mark != 's'),
            is_common: marks.contains(char::is_uppercase),
            is_surname: marks.contains('s'),
            sex: sex(marks),
            forms: SmallVec::new(),
        };
        names.insert(name, known);
    }
    let lines = include_str!("../../../resources/records/given_names.txt").lines();
    let lines = lines.filter(|line| !line.starts_with('#'));
    for (class, words) in lines.filter_map(|line| line.split_once(' ')) {
        let (full, mut is_loose) = (words.split(' ').next().unwrap_or_default(), false);
        for word in words.split(' ') {
            if word == "/" {
                is_loose = true;
                continue;
            }
            let known = names.entry(word).or_default();
            known.is_given = true;
            match class {
                "same" => known.forms.push((full, is_loose)),
                _ => (known.is_common, known.sex) = (true, known.sex.or(sex(class))),
            }
        }
    }
    names
});

/// What is known of a name in plain spelling; nothing, for most.
pub(super) fn known(name: &str) -> &'static KnownName {
    static UNKNOWN: Lazy<KnownName> = Lazy::new(KnownName::default);
    NAMES.get(name).unwrap_or(&UNKNOWN)
}

impl KnownName {
    /// Whether it is more likely a given name than anything else.
    pub fn is_mostly_given(&self) -> bool {
        self.is_given && !self.is_surname
    }

    /// If the two are forms of one name, whether either is often a name of its own.
    pub fn shared_form(&self, other: &Self) -> Option<bool> {
        let pairs = (self.forms.iter()).flat_map(|a| other.forms.iter().map(move |b| (a, b)));
        let shared = pairs.filter(|(a, b)| std::ptr::eq(a.0, b.0));
        shared.map(|(a, b)| a.1 || b.1).min()
    }

    /// Whether it is a form of a name with this initial, as `Bill` is of `W`.
    pub fn has_initial(&self, initial: &str) -> bool {
        (self.forms.iter()).any(|form| !form.1 && form.0.starts_with(initial))
    }
}

/// Whether two spellings sound alike, and are not a man's and a woman's.
pub(super) fn sound_alike(a: &str, b: &str) -> bool {
    let is_of_one_sex = || known(a).sex.zip(known(b).sex).is_none_or(|(x, y)| x == y);
    sound(a) == sound(b) && is_of_one_sex()
}

/// A spelling without its silent and doubled letters. Unlike Soundex it keeps the vowels, which
/// are all that parts `Tim` from `Tom`.
fn sound(name: &str) -> SmallVec<[u8; 16]> {
    let endings = ["ie", "ey", "ee"];
    let stem = endings.iter().find_map(|end| name.strip_suffix(end));
    let (letters, mut sounds) = (stem.unwrap_or(name).as_bytes(), SmallVec::new());
    for (at, &letter) in letters.iter().enumerate() {
        let sound = match (letter, letters.get(at + 1)) {
            (b'p', Some(b'h')) => b'f',
            (b'c', Some(b'e' | b'i' | b'y')) | (b'z', _) => b's',
            (b'c', _) => b'k',
            (b'y', _) => b'i',
            (b'h', _) if at > 0 && letters[at - 1] != b's' => continue,
            _ => letter,
        };
        if sounds.last() != Some(&sound) {
            sounds.push(sound);
        }
    }
    sounds.extend(stem.map(|_| b'i'));
    sounds
}

/// Whether two words of running text are the given names of two people.
pub(crate) fn are_two_people(a: &str, b: &str) -> bool {
    let (x, y) = (known(a), known(b));
    let is_name = |name: &KnownName| name.is_common && !name.is_surname;
    is_name(x) && is_name(y) && x.shared_form(y).is_none() && !sound_alike(a, b)
}
