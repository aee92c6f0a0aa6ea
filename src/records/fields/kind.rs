//! The kinds of column, and what a table's rows are.

/// What a column holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ColumnKind {
    Person,
    GivenName,
    MiddleName,
    Surname,
    Sex,
    BirthDate,
    Organisation,
    Address,
    Town,
    Postcode,
    Phone,
    Email,
    /// A code that belongs to one person or company alone, such as a tax number.
    Identifier,
    Code,
    Date,
    Amount,
    Category,
    Text,
}

impl ColumnKind {
    /// As options, explanations and stored models name them.
    pub const NAMES: [(&str, Self); 18] = [
        ("person", Self::Person),
        ("given_name", Self::GivenName),
        ("middle_name", Self::MiddleName),
        ("surname", Self::Surname),
        ("sex", Self::Sex),
        ("birth_date", Self::BirthDate),
        ("organisation", Self::Organisation),
        ("address", Self::Address),
        ("town", Self::Town),
        ("postcode", Self::Postcode),
        ("phone", Self::Phone),
        ("email", Self::Email),
        ("identifier", Self::Identifier),
        ("code", Self::Code),
        ("date", Self::Date),
        ("amount", Self::Amount),
        ("category", Self::Category),
        ("text", Self::Text),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::NAMES.iter().find(|it| it.0 == name).map(|it| it.1)
    }

    /// Whether it can say whom a payment went to.
    pub(super) fn is_wording(self) -> bool {
        matches!(
            self,
            Self::Person | Self::Surname | Self::Organisation | Self::Text
        )
    }
}

/// What each row of a table is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Subject {
    People,
    Organisations,
    Addresses,
    Payments,
    /// Anything that free text describes: products, songs, papers.
    Things,
}

impl Subject {
    /// As explanations and stored models name them.
    pub const NAMES: [(&str, Self); 5] = [
        ("people", Self::People),
        ("organisations", Self::Organisations),
        ("addresses", Self::Addresses),
        ("payments", Self::Payments),
        ("things", Self::Things),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Schema {
    pub subject: Subject,
    /// One for each column.
    pub kinds: Vec<ColumnKind>,
}
