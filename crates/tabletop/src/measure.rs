//! How a game declares what it counts. The lab tallies and reports it.

use crate::Side;

/// One integer that a game may record.
#[derive(Clone, Debug)]
pub struct Measure {
    /// Its column in `games.csv`, and its name in a condition.
    pub name: String,
    pub sheet: Sheet,
    /// Its value in each of the sheet's label columns.
    pub labels: Vec<String>,
    pub scale: Scale,
    /// What a report warns of if it is above zero in any game: a clause that follows "in 3 games of 100,".
    pub warning: Option<&'static str>,
    /// For an event that may tell wins from losses early, a clause that says it: "the beacon is lit". The measure is
    /// its turn, or else a category whose name takes the place of `VALUE`.
    pub clause: Option<String>,
    /// How it shows that a rule does nothing, and a sentence that says so, with the remedy.
    pub dead_rule: Option<(Symptom, String)>,
    /// Whether its column goes after all those of released versions, whichever scenarios share the file.
    pub goes_last: bool,
}

/// What the turn of a rule's event looks like when the rule does nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symptom {
    Never,
    InTheFirstTurn,
}

/// The table that reports a measure. Measures of one scale may share it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sheet {
    /// The file's name without `.csv`.
    pub stem: &'static str,
    /// A heading, such as "Turn of the first blow".
    pub title: &'static str,
    /// The columns that tell the sheet's measures apart.
    pub label_columns: &'static [&'static str],
}

impl Sheet {
    /// The story of a batch is told from these two, if the game has them. Their last label is what it says.
    pub const CASUALTY_CAUSES: Self =
        Self { stem: "casualty_causes", title: "Put out of action by", label_columns: &["side", "cause"] };
    pub const CASUALTY_PLACES: Self =
        Self { stem: "casualty_places", title: "Where models are put out of action", label_columns: &["place"] };
}

/// What a measure's integer means.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Scale {
    /// The turn in which something happened; unset if it never did.
    Turn,
    /// As `Turn`, with a measure for each side.
    TurnBySide,
    /// An index into these names; unset if none applies.
    Category(Vec<String>),
    /// A count or score; unset in a game to which it does not apply, which the mean then leaves out.
    Amount,
}

impl Measure {
    /// The turn of an event: `turn("blow_turn", "blow_turns", "Turn of the first blow")`.
    pub fn turn(name: &str, stem: &'static str, title: &'static str) -> Self {
        Self::new(name, Sheet { stem, title, label_columns: &[] }, &[], Scale::Turn)
    }

    /// The turn of an event that can befall either side. The name `rout_turn` makes `attacker_rout_turn`.
    pub fn turn_of_side(side: Side, name: &str, stem: &'static str, title: &'static str) -> Self {
        let sheet = Sheet { stem, title, label_columns: &["side"] };
        Self::new(&format!("{side}_{name}"), sheet, &[side.name()], Scale::TurnBySide)
    }

    /// One of a few named outcomes. Its table has a column called `name`.
    pub fn category(name: &str, stem: &'static str, title: &'static str, values: &[&str]) -> Self {
        let values = values.iter().map(|&value| value.to_owned()).collect();
        Self::new(name, Sheet { stem, title, label_columns: &[] }, &[], Scale::Category(values))
    }

    /// A row of `sheet`, which reports its mean and the share of games in which it was above zero.
    pub fn amount(name: &str, sheet: Sheet, labels: &[&str]) -> Self {
        Self::new(name, sheet, labels, Scale::Amount)
    }

    fn new(name: &str, sheet: Sheet, labels: &[&str], scale: Scale) -> Self {
        assert_eq!(labels.len(), sheet.label_columns.len(), "`{name}` needs a label for each of its sheet's columns");
        Self {
            name: name.to_owned(),
            sheet,
            labels: labels.iter().map(|&label| label.to_owned()).collect(),
            scale,
            warning: None,
            clause: None,
            dead_rule: None,
            goes_last: false,
        }
    }

    #[must_use]
    pub fn told_as(self, clause: impl Into<String>) -> Self {
        Self { clause: Some(clause.into()), ..self }
    }

    #[must_use]
    pub fn dead_if(self, symptom: Symptom, sentence: impl Into<String>) -> Self {
        Self { dead_rule: Some((symptom, sentence.into())), ..self }
    }
}

/// The measures of casualties that every game has under one name, from which the story of a batch is told.
impl Measure {
    pub fn first_blood_turn() -> Self {
        Self::turn("first_blood_turn", "first_blood_turns", "Turn of first blood").told_as("first blood is drawn")
    }

    /// Its value is a [`Side`].
    pub fn first_casualty() -> Self {
        Self::category("first_casualty", "first_casualties", "Who loses the first model", &Side::BOTH.map(Side::name))
            .told_as("the VALUE loses the first model")
    }

    pub fn first_melee_turn() -> Self {
        Self::turn("first_melee_turn", "first_melee_turns", "Turn of the first melee")
            .told_as("the first melee is fought")
    }

    pub fn leader_falls_turn(side: Side) -> Self {
        Self::turn_of_side(side, "leader_falls_turn", "leader_falls_turns", "Turn the leader fell")
            .told_as(format!("the {side}'s leader falls"))
    }

    pub fn out_by(side: Side, cause: &str) -> Self {
        Self::amount(&format!("{side}_out_by_{cause}"), Sheet::CASUALTY_CAUSES, &[side.name(), cause])
    }
}
