//! What one game came to.

use watchsim_tabletop::{Luck, Side};

use crate::result_schema::{MeasureId, ResultSchema};

/// The result of one game. The lab clears and reuses it, so filling it allocates nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Record {
    /// An index into [`ResultSchema::pairings`].
    pub pairing: usize,
    /// Counted from 0; reports count from 1.
    pub layout: u32,
    pub winner: Option<Side>,
    /// An index into [`ResultSchema::endings`].
    pub ending: usize,
    pub turns: u32,
    /// Models on the table and in action, summed over their own side's turns.
    pub model_turns: u64,
    /// Orders that the referee refused. Any at all is a fault in a player, and every report warns of it.
    pub illegal_orders: u32,
    /// In the order of [`ResultSchema::luck`].
    pub luck: Luck,
    pub(crate) measures: Vec<Option<i32>>,
    pub(crate) warriors: Vec<(u32, bool)>,
}

impl Record {
    pub fn new(result_schema: &ResultSchema) -> Self {
        let warriors = result_schema.pairings.iter().map(|pairing| pairing.warriors.len()).max().unwrap_or(0);
        Self {
            measures: vec![None; result_schema.measures.len()],
            warriors: vec![(0, false); warriors],
            ..Self::default()
        }
    }

    /// A measure that is not set counts as never having happened.
    #[inline]
    pub fn set(&mut self, measure: MeasureId, value: impl Into<i32>) {
        self.measures[measure.0] = Some(value.into());
    }

    /// What the game gives cause to warn of, as clauses that follow "in 3 games of 100,".
    pub fn warnings(&self, result_schema: &ResultSchema) -> impl Iterator<Item = &'static str> {
        let raised = result_schema.measures.iter().zip(&self.measures).filter(|(_, value)| **value > Some(0));
        raised.filter_map(|(measure, _)| measure.warning)
    }

    /// `warrior` indexes the warriors of this game's pairing.
    #[inline]
    pub fn set_warrior(&mut self, warrior: usize, kills: u32, survived: bool) {
        self.warriors[warrior] = (kills, survived);
    }

    pub(crate) fn clear(&mut self) {
        let (mut measures, mut warriors) = (std::mem::take(&mut self.measures), std::mem::take(&mut self.warriors));
        measures.fill(None);
        warriors.fill((0, false));
        *self = Self { measures, warriors, ..Self::default() };
    }
}

/// The word for a winner in reports and events.
pub(crate) fn winner_name(winner: Option<Side>) -> &'static str {
    winner.map_or("none", Side::name)
}
