//! The columns of each figure and of the two ends of its interval.

pub(crate) type Columns = [&'static str; 3];

pub(crate) const DECIDED: Columns = ["estimate", "estimate_low", "estimate_high"];
pub(crate) const WIN_RATE: Columns = ["attacker_win_rate", "ci_low", "ci_high"];
pub(crate) const SHARE: Columns = ["share", "ci_low", "ci_high"];
pub(crate) const RATE_BY_TURN: Columns = ["attacker_win_rate", "win_rate_low", "win_rate_high"];
pub(crate) const MEAN: Columns = ["mean", "ci_low", "ci_high"];
pub(crate) const KILLS: Columns = ["mean_kills", "kills_low", "kills_high"];
pub(crate) const SURVIVAL: Columns = ["survival_rate", "survival_low", "survival_high"];
pub(crate) const DIFFERENCE: Columns = ["adjusted_difference", "adjusted_difference_low", "adjusted_difference_high"];
pub(crate) const PAYOFF: Columns = ["adjusted_payoff", "adjusted_payoff_low", "adjusted_payoff_high"];
pub(crate) const FORCE_SHARE: Columns = ["adjusted_share", "adjusted_share_low", "adjusted_share_high"];
pub(crate) const EDGE: Columns = ["adjusted_edge", "adjusted_edge_low", "adjusted_edge_high"];
pub(crate) const VALUE: Columns = ["value", "ci_low", "ci_high"];
pub(crate) const GAIN: Columns = ["adjusted_gain", "adjusted_gain_low", "adjusted_gain_high"];
pub(crate) const EFFECT: Columns = ["effect", "effect_low", "effect_high"];
