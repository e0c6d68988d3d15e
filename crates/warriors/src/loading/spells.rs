//! Reading a spell from its table.

use watchsim_settings::{DiceExpr, Faults, Table, choice};
use watchsim_tabletop::Inches;

use super::effects::{members, within};
use super::stat_line;
use crate::{AimedAt, Boost, Enchantment, Mark, Spell, SpellEffect, Trait, Whom, Working};

choice! {
    /// The name of each [`Working`].
    enum Does {
        Hits = "hits",
        Wound = "wound",
        Injury = "injury",
        Stun = "stun",
        Scare = "scare",
        Push = "push",
        Topple = "topple",
        Heal = "heal",
        Rouse = "rouse",
        Enchant = "enchant",
        Favour = "favour",
        Fly = "fly",
        Hurry = "hurry",
        Slip = "slip",
        Raise = "raise",
        Summon = "summon",
    }
}

impl Does {
    fn keys(self) -> &'static [&'static str] {
        match self {
            Self::Hits => &["count", "strength", "no_save", "aimed", "scare"],
            Self::Wound => &["drains"],
            Self::Injury => &["spares"],
            Self::Enchant => &["until", "bonus", "marks", "melee_strength", "save", "aura", "rout_bonus"],
            Self::Fly => &["runs_down"],
            Self::Summon => &["count"],
            _ => &[],
        }
    }
}

fn flag(table: &Table, key: &str, faults: &mut Faults) -> bool {
    table.read(key, faults).unwrap_or(false)
}

pub(super) fn read(name: &str, table: &Table, faults: &mut Faults) -> Option<Spell> {
    const NAMING: [&str; 5] = ["lore", "number", "aliases", "no_battle_effect", "not_simulated"];
    const CASTING: [&str; 7] = ["difficulty", "aimed_at", "range", "not_in_combat", "once", "effects", "summons"];
    table.allow_only(&[&NAMING[..], &CASTING].concat(), faults);
    let range = table.read_as("range", within(0.0, 200.0), faults).unwrap_or(Inches::ZERO);
    let effects: Vec<_> = table.tables("effects", faults).iter().filter_map(|it| effect(it, range, faults)).collect();
    if effects.is_empty() && !flag(table, "no_battle_effect", faults) {
        let remedy = "give it `effects`, or say `no_battle_effect = true`";
        faults.push(table.fault("", format!("`{name}` does nothing"), remedy));
    }
    if effects.len() > Spell::MOST_EFFECTS {
        let cause = format!("`{name}` has more than the limit of {} effects", Spell::MOST_EFFECTS);
        faults.push(table.fault("effects", cause, "give it fewer"));
    }
    Some(Spell {
        name: name.to_owned(),
        lore: table.require("lore", faults)?,
        number: table.require_as("number", within(1.0, 6.0), faults)?,
        difficulty: table.read_as("difficulty", within(2.0, 12.0), faults),
        aimed_at: table.read("aimed_at", faults).unwrap_or(AimedAt::Caster),
        range,
        not_in_combat: flag(table, "not_in_combat", faults),
        once: flag(table, "once", faults),
        effects,
        summons: table.read("summons", faults),
        not_simulated: table.read("not_simulated", faults),
    })
}

fn effect(table: &Table, range: Inches, faults: &mut Faults) -> Option<SpellEffect> {
    let does: Does = table.require("does", faults)?;
    table.allow_only(&[&["does", "on", "within", "only", "except", "trial"], does.keys()].concat(), faults);
    let count = table.read("count", faults).unwrap_or(DiceExpr::new(0, 6, 1));
    let working = match does {
        Does::Hits => Working::Hits {
            count,
            strength: table.require("strength", faults)?,
            no_save: flag(table, "no_save", faults),
            aimed: flag(table, "aimed", faults),
            scare: flag(table, "scare", faults),
        },
        Does::Wound => Working::Wound { drains: flag(table, "drains", faults) },
        Does::Injury => Working::Injury { spares: flag(table, "spares", faults) },
        Does::Stun => Working::Stun,
        Does::Scare => Working::Scare,
        Does::Push => Working::Push,
        Does::Topple => Working::Topple,
        Does::Heal => Working::Heal,
        Does::Rouse => Working::Rouse,
        Does::Enchant => Working::Enchant(enchantment(table, faults)?),
        Does::Favour => Working::Favour,
        Does::Fly => Working::Fly { runs_down: flag(table, "runs_down", faults) },
        Does::Hurry => Working::Hurry,
        Does::Slip => Working::Slip,
        Does::Raise => Working::Raise,
        Does::Summon => Working::Summon { count },
    };
    Some(SpellEffect {
        on: table.read("on", faults).unwrap_or(Whom::Target),
        within: table.read_as("within", within(0.0, 200.0), faults).unwrap_or(range),
        only: members::<Trait, _>(table, "only", faults),
        except: members::<Trait, _>(table, "except", faults),
        trial: table.read("trial", faults),
        working,
    })
}

fn enchantment(table: &Table, faults: &mut Faults) -> Option<Enchantment> {
    let mut number = |key| table.read_as::<i8>(key, within(0.0, 6.0), faults).unwrap_or(0);
    let (melee_strength, save, aura) = (number("melee_strength"), number("save"), number("aura"));
    let rout_bonus = number("rout_bonus").unsigned_abs();
    let boost = Boost { melee_strength, save, aura, stats: stat_line::bonus(table, faults) };
    let marks = members::<Mark, _>(table, "marks", faults);
    Some(Enchantment { boost, marks, rout_bonus, until: table.require("until", faults)? })
}
