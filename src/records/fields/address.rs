//! A postal address. Its street, town and postcode go together, so they are one piece of evidence.

use super::kind::ColumnKind;
use super::level::{
    Aspect, BlockingKeys, ComparisonVector, Field, FieldRole, Outcome, Source, levels,
};
use super::terms::{TermId, Terms};
use super::words::{COMPASS, FLATS, SHORT_FORMS, WAYS, plain};
use crate::error::Result;
use crate::runtime::memory;
use crate::text::{Key, has_digit};
use foldhash::HashMap;

const MAX_LINES: usize = 3;
const MAX_TOWNS: usize = 3;

levels! {
    /// For rows that both have a street.
    Street "address" {
        Equal("same address", Same, 0.7, 1e-7, 0.8),
        Incomplete("same street, a number missing", Near, 0.05, 1e-5, 0.04),
        Elsewhere("same street and number, another town or postcode", Near, 0.03, 1e-5, 0.02),
        OtherNumber("another number", Differs, 0.04, 1e-4, 0.04),
        SamePostcode("another street, same postcode", Differs, 0.03, 1e-3, 0.02),
        SameTown("another street, same town", Differs, 0.07, 0.05, 0.04),
        Other("different", Differs, 0.08, 0.95, 0.04),
    }
}
levels! {
    /// For the others.
    Area "area" {
        SamePostcode("same postcode", Near, 0.4, 1e-4, 0.45),
        SameTown("same town", Unclear, 0.4, 0.03, 0.42),
        NearPostcode("similar postcode", Unclear, 0.04, 1e-3, 0.02),
        NearTown("town misspelt", Unclear, 0.04, 1e-3, 0.03),
        Other("different", Differs, 0.12, 0.95, 0.08),
    }
}

#[derive(Debug, Clone, Copy, Default)]
struct AddressPlace {
    house: TermId,
    flat: TermId,
    /// The street's own name, its type and its point of the compass.
    street: TermId,
    way: TermId,
    compass: TermId,
    /// The letters of each line, the street's first. Others name a building or a town.
    lines: [TermId; MAX_LINES],
    postcode: TermId,
    /// One for each column of that kind.
    towns: [TermId; MAX_TOWNS],
    /// The rows with this street in this area, with this house on such a street anywhere, and with
    /// this house on this street in this area.
    holders: [u32; 3],
}

/// One line of an address, while it is read.
#[derive(Default)]
struct Line {
    name: String,
    way: &'static str,
    compass: &'static str,
    has_house: bool,
}

#[derive(Default)]
struct WrittenAddress {
    house: String,
    flat: String,
    postcode: String,
    lines: Vec<Line>,
}

/// Whether a word and the next are a British or Canadian postcode.
pub(super) fn is_postcode(outward: &str, inward: &str) -> bool {
    outward.starts_with(|c: char| c.is_ascii_alphabetic())
        && (2..=4).contains(&outward.len())
        && has_digit(outward)
        && matches!(inward.as_bytes(), [b'0'..=b'9', b'a'..=b'z', _])
}

fn is_ordinal(word: &str) -> bool {
    let ending = word.trim_start_matches(|c: char| c.is_ascii_digit());
    ending.len() < word.len() && ["st", "nd", "rd", "th"].contains(&ending)
}

impl WrittenAddress {
    /// Reads a plain text that has no comma.
    fn read_line(&mut self, text: &str) {
        let words = text.split([' ', '/']).map(|word| word.trim_matches('-'));
        let mut words = words.filter(|word| !word.is_empty()).peekable();
        let mut line = Line::default();
        while let Some(word) = words.next() {
            let next = words.peek().copied().unwrap_or_default();
            let is_label = |word: &str| word.len() == 1 || has_digit(word);
            if (FLATS.has(word) || word == "#") && is_label(next) {
                if next != "#" {
                    self.flat
                        .push_str(words.next().unwrap_or_default().trim_matches('#'));
                }
            } else if let Some(flat) = word.strip_prefix('#') {
                self.flat.push_str(flat);
            } else if is_postcode(word, next) {
                self.postcode = format!("{word}{}", words.next().unwrap_or_default());
            } else if has_digit(word)
                && !is_ordinal(word)
                && (line.name.is_empty() || word.as_bytes()[0].is_ascii_digit())
            {
                self.read_number(word, &mut line);
            } else if let Some(compass) = COMPASS
                .full(word)
                .filter(|_| !WAYS.has(next) || !line.name.is_empty())
            {
                line.compass = compass;
            } else if let Some(way) = WAYS
                .full(word)
                .filter(|_| !line.name.is_empty() && line.way.is_empty() && !WAYS.has(next))
            {
                line.way = way;
            } else {
                if !line.way.is_empty() {
                    self.lines.push(std::mem::take(&mut line));
                }
                let word = SHORT_FORMS
                    .full(word)
                    .or(COMPASS.full(word))
                    .unwrap_or(word);
                line.name.extend(word.split('-'));
            }
        }
        if !line.name.is_empty() {
            self.lines.push(line);
        }
    }

    fn read_number(&mut self, number: &str, line: &mut Line) {
        let has_street = !line.name.is_empty() || self.lines.iter().any(|line| line.has_house);
        let number = number.strip_suffix(".0").unwrap_or(number);
        if self.house.is_empty() {
            (self.house, line.has_house) = (number.trim_start_matches('0').into(), true);
        } else if !has_street {
            // In `5/12 Park Way` the flat comes first.
            self.flat
                .push_str(&std::mem::replace(&mut self.house, number.into()));
            line.has_house = true;
        } else if number.len() >= 4 {
            self.postcode = number.into();
        } else {
            self.flat.push_str(number);
        }
    }
}

/// Whether a plain text has a house number and a type of street.
pub(super) fn looks_like_address(text: &str) -> bool {
    let mut written = WrittenAddress::default();
    text.split(',').for_each(|line| written.read_line(line));
    let starts_well = text
        .split(' ')
        .next()
        .is_some_and(|word| has_digit(word) || FLATS.has(word));
    let has_way = written
        .lines
        .iter()
        .take(2)
        .any(|line| !line.way.is_empty());
    match starts_well {
        true => has_way || !written.postcode.is_empty() && written.lines.len() > 1,
        false => has_way && written.house.is_empty() && written.lines.len() == 1,
    }
}

/// A postcode without spaces, leading zeros or the last four digits of a long ZIP code.
fn postcode(text: &str, out: &mut String) {
    let text = text.strip_suffix(" 0").unwrap_or(text);
    out.clear();
    out.extend(text.chars().filter(|c| c.is_alphanumeric()));
    if out.len() == 9 && out.bytes().all(|byte| byte.is_ascii_digit()) {
        out.truncate(5);
    }
    out.drain(..out.len() - out.trim_start_matches('0').len());
    if out == "99999" {
        out.clear();
    }
}

struct Addresses {
    aspects: Vec<Aspect>,
    places: Vec<AddressPlace>,
    /// Numbers, types of street and whole lines.
    parts: Terms,
    streets: Terms,
    areas: Terms,
    /// The places in `towns`, the column of the most values first.
    town_order: Vec<usize>,
}

pub(super) fn read(source: &mut Source<'_, '_>) -> Result<Box<dyn Field>> {
    let [mut parts, mut streets, mut areas] = [(); 3].map(|()| Terms::default());
    let (mut buffer, mut joined, mut written) =
        (String::new(), String::new(), WrittenAddress::default());
    let columns = source.columns.iter().copied();
    let towns: Vec<_> = columns
        .filter(|&at| source.kinds[at] == ColumnKind::Town)
        .collect();
    let (cells, mut variety) = (source.cells, [0; MAX_TOWNS]);
    let mut places = source.map(|row, texts| {
        let mut place = AddressPlace::default();
        for text in [&mut written.house, &mut written.flat, &mut written.postcode] {
            text.clear();
        }
        written.lines.clear();
        for &(kind, text) in texts.iter().filter(|text| text.0 != ColumnKind::Town) {
            let text = text.strip_suffix(".0").unwrap_or(text);
            let text = plain(text, &[',', '#', '-', '/'], &mut buffer);
            match kind {
                ColumnKind::Postcode => written.postcode.replace_range(.., text),
                _ => text.split(',').for_each(|line| written.read_line(line)),
            }
        }
        postcode(&written.postcode, &mut joined);
        place.postcode = areas.add(&joined)?;
        for (at, &column) in towns.iter().enumerate().take(MAX_TOWNS) {
            let words = plain(cells.start_of(row, column), &[], &mut buffer).split(' ');
            joined.clear();
            joined.extend(words.map(|word| SHORT_FORMS.full(word).unwrap_or(word)));
            place.towns[at] = areas.add(&joined)?;
            variety[at] += u32::from(areas.count(place.towns[at]) == 1);
        }
        (written.lines).sort_by_key(|line| (line.way.is_empty(), !line.has_house));
        for (id, line) in place.lines.iter_mut().zip(&written.lines) {
            joined.clear();
            joined.extend([&line.name, line.way]);
            *id = parts.add(&joined)?;
        }
        if let Some(line) = written.lines.first() {
            place.street = streets.add(&line.name)?;
            (place.way, place.compass) = (parts.number(line.way)?, parts.number(line.compass)?);
        }
        (place.house, place.flat) = (parts.number(&written.house)?, parts.number(&written.flat)?);
        Ok(place)
    })?;
    let mut town_order: Vec<_> = (0..towns.len().min(MAX_TOWNS)).collect();
    town_order.sort_by_key(|&at| std::cmp::Reverse(variety[at]));
    count_holders(
        &mut places,
        town_order.first().copied().unwrap_or(0),
        source,
    )?;
    Ok(Box::new(Addresses {
        aspects: vec![
            source.aspect(FieldRole::Address, Street::LEVELS),
            source.aspect(FieldRole::Area, Area::LEVELS),
        ],
        places,
        parts,
        streets,
        areas,
        town_order,
    }))
}

fn count_holders(
    places: &mut [AddressPlace],
    town: usize,
    source: &mut Source<'_, '_>,
) -> Result<()> {
    for at in 0..3 {
        source.stop.check()?;
        let key = |place: &AddressPlace| {
            let area = if place.towns[town] == 0 {
                place.postcode
            } else {
                place.towns[town]
            };
            let [house, area] = [[0, area], [place.house, 0], [place.house, area]][at];
            (place.street, house, area)
        };
        let mut counts = HashMap::<_, u32>::default();
        for place in places.iter().filter(|place| place.street != 0) {
            memory::reserve_key(&mut counts)?;
            *counts.entry(key(place)).or_default() += 1;
        }
        for place in places.iter_mut().filter(|place| place.street != 0) {
            place.holders[at] = counts[&key(place)];
        }
    }
    Ok(())
}

fn differ(a: TermId, b: TermId) -> bool {
    a != b && a != 0 && b != 0
}

impl Addresses {
    fn are_lines_alike(&self, a: TermId, b: TermId) -> bool {
        let is_numbered = || has_digit(self.parts.text(a)) || has_digit(self.parts.text(b));
        a != 0 && (a == b || self.parts.edits(a, b, |n| (n / 6).min(3)).is_some() && !is_numbered())
    }

    fn is_same_street(&self, a: &AddressPlace, b: &AddressPlace) -> bool {
        if a.street == b.street {
            return !differ(a.way, b.way) && !differ(a.compass, b.compass);
        }
        let is_misspelt = if a.way != 0 && b.way != 0 {
            a.way == b.way
                && self.streets.is_misspelt(a.street, b.street)
                && !has_digit(self.streets.text(a.street))
        } else {
            self.are_lines_alike(a.lines[0], b.lines[0])
                && !self.streets.are_established(a.street, b.street)
        };
        // The lines may have changed places.
        let is_among = |a: &AddressPlace, b: &AddressPlace| {
            (b.lines[1..].iter()).any(|&line| self.are_lines_alike(a.lines[0], line))
        };
        is_misspelt && !differ(a.compass, b.compass) || is_among(a, b) || is_among(b, a)
    }

    /// How the areas compare with their term frequency, and whether the postcodes are far apart.
    fn area(&self, a: &AddressPlace, b: &AddressPlace) -> Option<(Area, u32, bool)> {
        let (areas, has_postcodes) = (&self.areas, a.postcode != 0 && b.postcode != 0);
        if has_postcodes && a.postcode == b.postcode {
            return Some((Area::SamePostcode, areas.count(a.postcode), false));
        }
        let is_near = areas.edits(a.postcode, b.postcode, |_| 1).is_some();
        let mut towns = self.town_order.iter().map(|&at| (a.towns[at], b.towns[at]));
        let towns = towns.find(|&(x, y)| x != 0 && y != 0);
        let is_misspelt = |x, y| {
            let limit = if areas.other_letters(x, y) == 0 {
                |n| n / 2
            } else {
                |n: usize| (n / 3).min(4)
            };
            areas.edits(x, y, limit).is_some() && !areas.are_established(x, y)
        };
        let (level, holders) = match towns {
            Some((x, y)) if x == y => (Area::SameTown, areas.count(x)),
            Some((x, y)) if is_misspelt(x, y) => (Area::NearTown, areas.most(x, y)),
            _ if is_near => (Area::NearPostcode, 0),
            None if !has_postcodes => return None,
            _ => (Area::Other, 0),
        };
        Some((level, holders, has_postcodes && !is_near))
    }

    fn street(&self, a: &AddressPlace, b: &AddressPlace) -> Outcome {
        let area = self.area(a, b);
        let holders = |at: usize| a.holders[at].max(b.holders[at]);
        // Without columns for them, the lines after the street are the town and the like.
        let is_other_town = || {
            let [x, y] = [a, b].map(|place| place.lines[1]);
            let is_in = |line: TermId, place: &AddressPlace| {
                let starts = |p, q| self.parts.bytes(p).starts_with(self.parts.bytes(q));
                let mut others = place.lines.iter().filter(|&&it| it != 0);
                others.any(|&it| self.are_lines_alike(line, it) || starts(it, line))
            };
            differ(x, y) && !is_in(x, b) && !is_in(y, a)
        };
        let is_elsewhere = area.map_or_else(is_other_town, |area| area.0 == Area::Other || area.2);
        if self.is_same_street(a, b) {
            let is_other_number = differ(a.house, b.house) || differ(a.flat, b.flat);
            let is_complete = a.house == b.house && a.flat == b.flat;
            match (is_other_number, is_complete, is_elsewhere) {
                (false, true, false) => {
                    return (Street::Equal.outcome())
                        .held_by(holders(1 + usize::from(area.is_some())));
                }
                (false, _, true) if a.house == b.house => {
                    return Street::Elsewhere.outcome().near(holders(1));
                }
                (false, false, false) => return Street::Incomplete.outcome().near(holders(0)),
                (true, _, false) => return Street::OtherNumber.outcome().held_by(holders(0)),
                _ => {}
            }
        }
        match area {
            Some((Area::SamePostcode, count, _)) => Street::SamePostcode.outcome().held_by(count),
            Some((Area::SameTown | Area::NearTown, count, _)) => {
                Street::SameTown.outcome().held_by(count)
            }
            _ => Street::Other.outcome(),
        }
    }
}

impl Field for Addresses {
    fn aspects(&self) -> Vec<Aspect> {
        self.aspects.clone()
    }

    fn compare(&self, rows: [usize; 2], vector: &mut ComparisonVector) {
        let [a, b] = rows.map(|row| &self.places[row]);
        if a.street != 0 && b.street != 0 {
            return vector.extend([self.street(a, b), Outcome::default()]);
        }
        let area = self.area(a, b).map(|(level, holders, _)| match level {
            Area::NearTown => level.outcome().near(holders),
            _ => level.outcome().held_by(holders),
        });
        vector.extend([Outcome::default(), area.unwrap_or_default()]);
    }

    fn blocking_keys(&self, row: usize, keys: &mut BlockingKeys) {
        let place = &self.places[row];
        keys.add(0, place.postcode);
        keys.add(0, self.town_order.first().map_or(0, |&at| place.towns[at]));
        keys.add(1, place.street);
        if let Some(&initial) = self.streets.bytes(place.street).first() {
            let numbers = Key(u64::from(place.house) << 8 | u64::from(initial));
            keys.add(2, numbers.0);
        }
    }
}
