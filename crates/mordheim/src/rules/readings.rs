//! Where the rulebook is unclear about the table, or clubs often change it.

use watchsim_settings::{Knob, choice, knobs};

choice! {
    /// In whose turns a model tests for being All Alone.
    pub enum AllAloneTurns { Own = "own-turn", Both = "both-turns" }

    /// When a warband that has passed a Rout test must take another.
    pub enum RoutRetest { EveryTurn = "every-turn", AfterNewLoss = "after-new-loss" }
}

knobs! {
    /// The readings and house rules that the referee applies. Those of blows and shots are with the warriors.
    pub struct Readings {
        /// Whether a model tests for being All Alone after the combat of its own turn, or of both.
        all_alone: AllAloneTurns = AllAloneTurns::Own => Knob::reading(),
        /// Whether a model that is felled near the edge of a tower's platform may fall over the parapet.
        falls_over_parapets: bool = true => Knob::reading(),
        /// House rule: after a passed Rout test, test again every turn (the book) or only after another loss.
        rout_retest: RoutRetest = RoutRetest::EveryTurn => Knob::rule(),
    }
}
