//! The changes that clubs most often make to the combat rules.

use watchsim_settings::{Knob, Unit, choice, knobs};

choice! {
    /// What fighting with a weapon in each hand costs.
    pub enum TwoWeapons {
        /// Nothing, as in the rulebook.
        Free = "free",
        /// The extra attack is at -1 to hit.
        OffHand = "off-hand",
        /// Every attack is at -1 to hit.
        Both = "both",
    }

    /// When a 6 to wound is a critical hit.
    pub enum Criticals {
        /// Unless a 6 was needed, as in the rulebook.
        Book = "book",
        /// As in the rulebook, and also when a 6 was needed if a second die shows a 6.
        SecondSix = "second-six",
        /// Only ever if a second die shows a 6.
        Confirmed = "confirmed",
        /// There are no critical hits.
        Never = "never",
    }

    /// What becomes of a shot that needs 7 or more.
    pub enum SevenPlus {
        /// It cannot hit.
        Miss = "miss",
        /// It needs a 6 and then 4+, 5+ or 6 for a need of 7, 8 or 9.
        SecondDie = "second-die",
        /// A 6 hits.
        SixHits = "six-hits",
    }
}

knobs! {
    /// The keys under `rules`. Their defaults are the rulebook.
    pub struct HouseRules {
        /// The penalty to hit for fighting with two weapons. Paired weapons and pistols never take it.
        two_weapon_penalty: TwoWeapons = TwoWeapons::Free => Knob::rule(),
        /// Further pips of armour save for a shield in close combat.
        shield_melee_bonus: u8 = 0 => Knob::rule().unit(Unit::Pips).range(0.0, 3.0).explore(0.0, 2.0).step(1.0),
        /// The lowest Strength that worsens an armour save.
        save_modifier_from: u8 = 4 => Knob::rule().range(1.0, 11.0).explore(4.0, 6.0).step(1.0),
        /// When a 6 to wound is a critical hit.
        criticals: Criticals = Criticals::Book => Knob::rule(),
        /// Whether a spear strikes before a charger whatever their Initiative.
        spears_first: bool = false => Knob::rule(),
        /// What becomes of a shot that needs 7 or more, on which the rulebook is silent.
        seven_plus: SevenPlus = SevenPlus::Miss => Knob::reading(),
    }
}
