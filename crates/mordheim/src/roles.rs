//! Which warband attacks.

use std::sync::Arc;

use watchsim_settings::{Cached, Fault, Faults, Knob, Rank, Settings, choice, knobs};
use watchsim_tabletop::{BySide, MAX_MODELS, Side};
use watchsim_warriors::{Warband, load_warband};

use crate::Pairing;
use crate::Registry;

choice! {
    /// How a scenario assigns the roles. Whatever it leaves open is rolled off, and the winner picks at random.
    pub enum RoleRule {
        /// The warband with fewer warriors defends.
        FewerDefends = "fewer-defends",
        /// The warband with more warriors defends.
        MoreDefends = "more-defends",
        /// The warband with the higher rating defends.
        HigherRatingDefends = "higher-rating-defends",
        /// An evil warband attacks one that is not.
        EvilAttacks = "evil-attacks",
        /// An evil warband defends against one that is not.
        EvilDefends = "evil-defends",
        RollOff = "roll-off",
    }
}

knobs! {
    /// Who attacks.
    pub struct Roles {
        /// The scenario's own way of assigning the roles.
        rule: RoleRule = RoleRule::RollOff => Knob::harness(),
        /// Whether each warband keeps the side that it is named for, whatever that rule says.
        fixed: bool = true => Knob::harness(),
    }
}

impl RoleRule {
    /// The side whose named warband this rule would have attack, unless it is a roll-off.
    fn picks(self, named: &BySide<Warband>) -> Option<Side> {
        let claim = |side: Side| match self {
            Self::FewerDefends => named[side].warriors.len(),
            Self::MoreDefends => named[!side].warriors.len(),
            Self::HigherRatingDefends => named[!side].rating() as usize,
            Self::EvilDefends => usize::from(named[!side].evil),
            Self::EvilAttacks => usize::from(named[side].evil),
            Self::RollOff => 0,
        };
        Side::BOTH.into_iter().find(|&side| claim(side) > claim(!side))
    }
}

/// What `make` gives for each side, or the faults of both.
fn both(make: impl Fn(Side) -> Result<Warband, Faults>) -> Result<BySide<Warband>, Faults> {
    let mut faults = Faults::new();
    match Side::BOTH.map(|side| faults.keep(make(side))) {
        [Some(attacker), Some(defender)] => Ok(BySide([attacker, defender])),
        _ => Err(faults),
    }
}

/// The ways that the roles can fall.
struct Assigned {
    pairings: Arc<[Pairing]>,
    /// If the scenario's own rule would have them otherwise.
    note: Option<String>,
}

impl Cached for Assigned {
    const CAPACITY: usize = 32;
}

impl Roles {
    pub(crate) fn pairings(
        &self,
        settings: &Settings,
        registry: &Registry,
        notes: &mut Vec<String>,
    ) -> Result<Arc<[Pairing]>, Faults> {
        // A scenario's file names its rule for the day that it is asked for, so the knob cannot be out of force.
        if self.fixed && settings.origin("roles.rule").rank >= Rank::Overlay {
            let cause = format!("`roles.rule` does nothing in `{}`, because `roles.fixed` is true", settings.name());
            let fault = settings.fault("roles.rule", cause, "name the warbands with --warbands, or remove it");
            return Err(Fault { inapplicable: true, ..fault }.into());
        }
        let of_sides = Side::BOTH
            .map(|side| ["warband", "extra_models", "extra_gold", "bonus"].map(|key| format!("{side}.{key}")));
        let inputs: Vec<&str> =
            of_sides.iter().flatten().map(String::as_str).chain(["roles", "rules", "gear", "models"]).collect();
        let stock = registry
            .gifts
            .as_ref()
            .map(|it| (it.side, it.per_model, it.items.iter().map(|gift| gift.name).collect::<Vec<_>>()));
        let assigned = settings.cached(
            &inputs,
            &format!("{stock:?} {} {}", registry.extras.len(), registry.changes_profiles),
            || self.assign(settings, registry),
        )?;
        notes.extend(assigned.note.clone());
        Ok(Arc::clone(&assigned.pairings))
    }

    fn assign(&self, settings: &Settings, registry: &Registry) -> Result<Assigned, Faults> {
        let mut note = None;
        let source = |side: Side| settings.open(&format!("{side}.warband"));
        let unhandicapped = both(|side| {
            let own = source(side)?;
            let name = source(!side).map_or_else(|_| own.stem(), |other| own.name_beside(&other));
            Ok(Warband { name, ..load_warband(settings, &own)? })
        })?;
        // A handicap stays with its role, whichever warband takes it.
        let load = |attacker: Side| {
            both(|role| {
                unhandicapped[if role == Side::Attacker { attacker } else { !attacker }]
                    .clone()
                    .handicapped(settings, role)
            })
        };
        let named = load(Side::Attacker)?;
        let warbands = match self.rule.picks(if self.fixed { &named } else { &unhandicapped }) {
            Some(Side::Defender) if self.fixed => {
                let (name, because) = (&named[Side::Defender].name, self.rule);
                note = Some(format!(
                    "By the scenario's own rule ({because}) {name} would attack; the roles are as you gave them."
                ));
                vec![named]
            }
            Some(Side::Defender) => vec![load(Side::Defender)?],
            None if !self.fixed && named[Side::Attacker].name != named[Side::Defender].name => {
                vec![named, load(Side::Defender)?]
            }
            _ => vec![named],
        };
        let pairings =
            warbands.into_iter().enumerate().map(|(number, warbands)| Pairing::new(number, warbands, registry));
        let too_many = |count: usize| {
            let cause = format!("the larger side, with its guests, and the neutrals make {count} models");
            settings.fault("models", cause, format!("lower a `count` or a `most`: the limit is {MAX_MODELS}"))
        };
        Ok(Assigned { pairings: pairings.collect::<Result<_, _>>().map_err(too_many)?, note })
    }
}
