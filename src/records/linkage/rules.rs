//! Where no weight of evidence makes two rows one.
//!
//! Twins share a surname, an address and a birthday, and a model that adds up evidence takes them
//! for one person with a slip in the name. These rules do not add up.

use crate::records::cells::Cells;
use crate::records::fields::FieldRole::{self, *};
use crate::records::fields::Sense::{self, *};
use crate::records::fields::{Aspect, ComparisonVector, Outcome, Subject};
use crate::records::scorer::{Objection, Stance};

/// A value that more rows hold belongs to no one person, and one that a few hold to no one payment
/// or branch.
const PERSONAL: u32 = 30;
const UNIQUE: u32 = 4;

/// For each role, the closest and the furthest outcome of its aspects.
struct RoleOutcomes {
    closest: [Outcome; FieldRole::COUNT],
    furthest: [Option<Sense>; FieldRole::COUNT],
}

impl RoleOutcomes {
    fn of(roles: &[FieldRole], vector: &[Outcome]) -> Self {
        let (mut closest, mut furthest) = (
            [Outcome::default(); FieldRole::COUNT],
            [None; FieldRole::COUNT],
        );
        for (&role, &outcome) in roles.iter().zip(vector).filter(|it| it.1.sense != Missing) {
            let at = role as usize;
            if (outcome.sense, outcome.holders) < (closest[at].sense, closest[at].holders) {
                closest[at] = outcome;
            }
            furthest[at] = furthest[at].max(Some(outcome.sense));
        }
        Self { closest, furthest }
    }

    fn sense(&self, role: FieldRole) -> Sense {
        self.closest[role as usize].sense
    }

    fn is_equal(&self, role: FieldRole) -> bool {
        self.sense(role) == Same && self.closest[role as usize].level == 0
    }

    /// Whether any of these agrees so closely.
    fn agrees(&self, roles: &[FieldRole], sense: Sense) -> bool {
        roles.iter().any(|&role| self.sense(role) <= sense)
    }

    /// Likewise, on a value that at most so many rows hold.
    fn shares(&self, roles: &[FieldRole], sense: Sense, holders: u32) -> bool {
        let mut outcomes = roles.iter().map(|&role| self.closest[role as usize]);
        outcomes.any(|it| it.sense <= sense && it.holders <= holders)
    }

    /// Whether any aspect of these is at least so far apart.
    fn differs(&self, roles: &[FieldRole], sense: Sense) -> bool {
        (roles.iter()).any(|&role| self.furthest[role as usize] >= Some(sense))
    }

    fn is_one_home(&self) -> bool {
        self.agrees(&[Address, Area], Near)
            || self.shares(&[Code, Identifier, Phone], Same, PERSONAL)
    }
}

/// The first objection whose condition holds.
fn first(objections: &[(bool, Stance, &'static str)]) -> Option<Objection> {
    let &(_, stance, reason) = objections.iter().find(|it| it.0)?;
    Some(Objection { stance, reason })
}

pub(super) struct Rules {
    subject: Subject,
    /// Of each aspect.
    roles: Vec<FieldRole>,
    /// Whether the table is seen to hold wrong given names in bulk, and wrong birth dates too.
    has_wrong_names: bool,
    has_wrong_births: bool,
    /// Whether two tables are seen to number their rows each in its own way.
    has_own_codes: bool,
}

impl Rules {
    /// Each of the `sample` of candidates stands for `scale`.
    pub fn new(
        subject: Subject,
        aspects: &[Aspect],
        sample: &[ComparisonVector],
        scale: f64,
        cells: &Cells,
    ) -> Self {
        let roles: Vec<_> = aspects.iter().map(|aspect| aspect.role).collect();
        let [mut plain, mut twins, mut siblings, mut renamed, mut coded] = [0.0; 5];
        let [mut misdated, mut juniors] = [0.0; 2];
        for found in sample.iter().map(|vector| RoleOutcomes::of(&roles, vector)) {
            coded += f64::from(found.shares(&[Code, Identifier], Same, UNIQUE));
            match [GivenName, Surname, BirthDate].map(|role| found.sense(role)) {
                _ if !found.is_one_home() => {}
                [Same, Same, Same] => plain += scale,
                [Differs, Same, Same] => twins += scale,
                [Differs, Same, Differs | Excludes] => siblings += scale,
                [Same, Differs, Same] => renamed += scale,
                [Same, Same, Differs | Excludes] if found.shares(&[Identifier], Near, PERSONAL) => {
                    misdated += scale
                }
                [Same, Same, Differs | Excludes] => juniors += scale,
                _ => {}
            }
        }
        // Seeming twins are mistakes only where they are far more common than real ones, where
        // hardly any other relatives are, and where the surnames of copies go wrong as often.
        let has_wrong_names = twins >= (0.02 * cells.rows() as f64).max(100.0)
            && twins >= 4.0 * siblings
            && twins <= plain / 2.0
            && twins <= 3.0 * renamed;
        Self {
            subject,
            roles,
            has_wrong_names,
            // Likewise for seeming juniors, where an identifier shows most of them to be mistakes.
            has_wrong_births: has_wrong_names && misdated >= 20.0_f64.max(4.0 * juniors),
            has_own_codes: coded == 0.0 && cells.has_two_tables() && cells.sides()[0].len() >= 20,
        }
    }

    /// Whether a field of this role is quick to compare, and often shows a conflict.
    pub fn is_decisive(&self, role: FieldRole) -> bool {
        match self.subject {
            Subject::People => matches!(role, GivenName | BirthDate | Identifier),
            Subject::Organisations => matches!(role, Organisation | Identifier),
            _ => false,
        }
    }

    /// `is_within` tells whether the two rows are of one table.
    pub fn objection(&self, vector: &[Outcome], is_within: bool) -> Option<Objection> {
        let found = RoleOutcomes::of(&self.roles, vector);
        match self.subject {
            Subject::People => self.people(&found),
            Subject::Organisations => organisations(&found),
            Subject::Payments => self.payments(&found, is_within),
            Subject::Addresses | Subject::Things => first(&[
                (
                    found.differs(&[Address], Differs),
                    Stance::Conflict,
                    "another address",
                ),
                (
                    found.sense(Address) != Same,
                    Stance::Opposed,
                    "an address is incomplete",
                ),
            ]),
        }
    }

    fn people(&self, found: &RoleOutcomes) -> Option<Objection> {
        use Stance::{Conflict, Open, Opposed};
        let [given, birth] = [GivenName, BirthDate].map(|role| found.sense(role));
        let is_other_birth = matches!(birth, Differs | Excludes);
        let is_other_name = found.differs(&[GivenName, MiddleName], Differs);
        // Both a name and a birth date that differ suggest a borrowed number.
        let is_borrowed = is_other_name && is_other_birth && !self.has_wrong_names;
        if found.shares(&[Identifier], Same, PERSONAL) && !is_borrowed
            || found.shares(&[Identifier], Near, PERSONAL) && birth == Same
        {
            return None;
        }
        let has_token = found.shares(&[Email, Identifier], Near, PERSONAL);
        let is_confirmed = birth == Same || found.shares(&[Email], Same, PERSONAL);
        let is_personal = has_token || birth <= Near;
        let is_supported = is_personal
            || found.agrees(&[Address, Area, Phone, Organisation], Near)
            || found.shares(&[Code], Same, PERSONAL);
        let is_contradicted = found.differs(&[Address, Area, Phone, Email, Organisation], Differs)
            || found.differs(&[Text], Unclear);
        let is_other_number = found.differs(&[Identifier], Unclear) && !has_token;
        let is_other_sex =
            found.differs(&[Sex], Differs) && !(found.is_equal(GivenName) && is_confirmed);

        // What the table is seen to get wrong in bulk is no conflict, and may be a mere mistake.
        let is_wrong_name =
            self.has_wrong_names && birth == Same && found.is_one_home() && !is_other_number;
        let is_wrong_birth =
            self.has_wrong_births && is_other_birth && given == Same && found.is_one_home();
        let birth_stance = if self.has_wrong_births {
            Opposed
        } else {
            Conflict
        };
        let conflicts = [
            (
                is_other_name && !self.has_wrong_names,
                Conflict,
                "another given name",
            ),
            (
                is_other_name && is_other_birth && !has_token,
                Conflict,
                "another given name",
            ),
            (
                found.differs(&[Generation], Differs),
                Conflict,
                "another generation",
            ),
            (
                is_other_sex && !(self.has_wrong_names && given == Same),
                Conflict,
                "another sex",
            ),
            (
                birth == Excludes && !is_wrong_birth,
                birth_stance,
                "born a generation apart",
            ),
            (
                birth == Differs && !has_token && !is_wrong_birth,
                birth_stance,
                "another birth date",
            ),
        ];
        first(&conflicts).or(first(&[
            (
                is_other_name && is_other_number,
                Opposed,
                "another given name",
            ),
            (
                found.differs(&[Surname], Differs) && !is_confirmed,
                Opposed,
                "another surname",
            ),
            (is_other_name && !is_wrong_name, Open, "another given name"),
            (
                is_other_number && !is_personal && !is_wrong_birth,
                Opposed,
                "another identifier",
            ),
            (
                found.differs(&[Generation], Unclear) && !is_confirmed,
                Opposed,
                "only one is a junior",
            ),
            (
                is_contradicted && !is_supported,
                Opposed,
                "only the name agrees",
            ),
            (
                given == Unclear && !has_token && !is_wrong_name,
                Opposed,
                "the given names are only similar",
            ),
            (
                matches!(given, Near | Missing) && !is_personal,
                Open,
                "nothing personal agrees",
            ),
        ]))
    }

    fn payments(&self, found: &RoleOutcomes, is_within: bool) -> Option<Objection> {
        use Stance::{Conflict, Opposed};
        let [day, amount] = [Day, Amount].map(|role| found.sense(role));
        let has_reference = found.shares(&[Reference, Code, Identifier], Same, UNIQUE);
        let is_other_code =
            found.differs(&[Code, Identifier], Near) && (is_within || !self.has_own_codes);
        let is_other_reference = is_other_code
            || found.differs(&[Reference], Excludes) && !found.shares(&[Code], Same, UNIQUE);
        // One table states a payment twice alike. Two may differ by a fee, or by the days it takes.
        let (is_other_day, is_other_amount, is_other_payee) = match is_within {
            true => (
                found.differs(&[Day], if has_reference { Unclear } else { Near }),
                found.differs(&[Amount], Near),
                found.differs(&[Text], Unclear),
            ),
            false => (
                day == Differs && !has_reference,
                amount == Differs && !has_reference,
                found.sense(Text) == Differs && !(amount <= Near && day <= Near),
            ),
        };
        first(&[
            (is_other_reference, Conflict, "another reference"),
            (is_other_day, Conflict, "another date"),
            (is_other_amount, Conflict, "another amount"),
            (is_other_payee && !has_reference, Opposed, "another payee"),
            (
                [day, amount].contains(&Missing) && !has_reference,
                Opposed,
                "a date or an amount is missing",
            ),
        ])
    }
}

fn organisations(found: &RoleOutcomes) -> Option<Objection> {
    use Stance::{Conflict, Open, Opposed};
    if found.shares(&[Identifier], Same, PERSONAL) {
        return None;
    }
    let name = found.sense(Organisation);
    let has_line = found.shares(&[Phone, Code, Email], Same, UNIQUE);
    let is_supported =
        found.agrees(&[Address, Area], Near) || found.shares(&[Phone, Code, Email], Same, PERSONAL);
    first(&[
        (name == Differs, Conflict, "another name"),
        (
            found.differs(&[Identifier], Unclear),
            Conflict,
            "another identifier",
        ),
        (
            found.differs(&[Address, Area], Differs) && !has_line,
            Opposed,
            "another address",
        ),
        (
            name == Near && !is_supported,
            Opposed,
            "the names are only similar",
        ),
        (name == Missing && !has_line, Open, "a name is missing"),
    ])
}
