//! The two warbands as they take their roles.

use watchsim_tabletop::{BySide, Inches, MAX_MODELS, ModelId, ModelSet, Side};
use watchsim_warriors::{Body, Trait, Warband, Warrior};

use crate::magic::summoning::spare_slots;
use crate::specialists::Specialists;
use crate::{Extras, Registry};

/// `share` of `count`, rounded up, with no regard to how a decimal share is itself rounded.
pub fn share_of(count: usize, share: f32) -> usize {
    (share * count as f32 - 1e-4).ceil() as usize
}

/// One warrior of a pairing, with or without gifts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Kit(u16);

impl Kit {
    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

#[derive(Debug)]
struct Outfit {
    warrior: Warrior,
    owner: ModelId,
    /// The same warrior with each of the scenario's gifts, where he may take it.
    armed: Vec<Option<Kit>>,
}

/// How far drugs, spells and events can raise a model's spotting distance.
const MOST_SPOTTING_BONUS: Inches = Inches(6.0);

#[derive(Debug)]
pub struct Pairing {
    /// Its place among the scenario's pairings.
    pub number: usize,
    pub warbands: BySide<Warband>,
    pub heroes: ModelSet,
    pub animals: ModelSet,
    pub large: ModelSet,
    /// Those in body armour.
    pub(crate) armoured: ModelSet,
    pub lanterns: ModelSet,
    pub specialists: Specialists,
    /// Slots past the end of a roster, for models that a spell may add. They are no part of [`Self::everyone`].
    pub summoned: ModelSet,
    /// The third party. They are no part of [`Self::everyone`] either.
    pub neutrals: ModelSet,
    /// The models that the scenario adds to the two warbands. They stand last in their rosters.
    pub guests: ModelSet,
    /// Those of them who are never set up with their side.
    pub(crate) latecomers: ModelSet,
    /// The models of each of the scenario's tables of guests or neutrals.
    pub(crate) extras: Vec<ModelSet>,
    pub(crate) enemies: BySide<ModelSet>,
    pub(crate) half_casualties: ModelSet,
    pub(crate) herbalists: ModelSet,
    /// No model's spotting distance is longer.
    pub(crate) longest_spotting_distance: Inches,
    everyone: ModelSet,
    leaders: BySide<Option<ModelId>>,
    ratings: BySide<u32>,
    outfits: Vec<Outfit>,
}

impl Pairing {
    /// Fails with the number of slots that it would need, if there are not so many.
    pub(crate) fn new(number: usize, mut warbands: BySide<Warband>, registry: &Registry) -> Result<Self, usize> {
        let gifts = registry.gifts.as_ref();
        let mut extras = vec![ModelSet::EMPTY; registry.extras.len()];
        for (table, models) in registry.extras.iter().zip(&mut extras) {
            for side in Side::BOTH.into_iter().filter(|&side| table.joins[side]) {
                let own = ModelSet::roster(side, warbands[side].warriors.len());
                warbands[side].take_in(&table.warriors);
                *models |= ModelSet::roster(side, warbands[side].warriors.len()) - own;
            }
        }
        let later = |(table, models): (&Extras, &ModelSet)| {
            Side::BOTH.map(|side| models.of(side).iter().skip(table.most_set_up))
        };
        let latecomers = registry.extras.iter().zip(&extras).flat_map(later).flatten().collect();
        let guests = extras.iter().fold(ModelSet::EMPTY, |all, &some| all | some);
        let roster = |side: Side| ModelSet::roster(side, warbands[side].warriors.len());
        let everyone = roster(Side::Attacker) | roster(Side::Defender);
        let summoned =
            Side::BOTH.into_iter().fold(ModelSet::EMPTY, |all, side| all | spare_slots(side, &warbands[side]));
        let size = |side: Side| warbands[side].warriors.len() + summoned.of(side).len();
        let first_neutral = size(Side::Attacker).max(size(Side::Defender));
        let (mut unowned, mut enemies) = (Vec::new(), BySide::from_fn(|side| ModelSet::SIDES.of(!side)));
        for (table, models) in registry.extras.iter().zip(&mut extras).filter(|(it, _)| it.joins.0 == [false; 2]) {
            let start = first_neutral + unowned.len();
            unowned.extend(&table.warriors.warriors);
            *models = (start..MAX_MODELS.min(first_neutral + unowned.len())).map(ModelId::neutral).collect();
            Side::BOTH.into_iter().filter(|&side| table.friend != Some(side)).for_each(|side| enemies[side] |= *models);
        }
        if first_neutral + unowned.len() > MAX_MODELS {
            return Err(first_neutral + unowned.len());
        }
        let neutrals: ModelSet = (first_neutral..first_neutral + unowned.len()).map(ModelId::neutral).collect();
        let warrior = |model: ModelId| {
            if model.is_neutral() {
                return unowned[model.slot() - first_neutral];
            }
            let warband = &warbands[model.side()];
            warband.warriors.get(model.slot()).or(warband.summons.as_ref()).expect("a slot is a warrior's or spare")
        };
        let with = |wanted: Trait| (everyone | summoned | neutrals).filter(|model| warrior(model).is(wanted));
        let plain = |warrior: Warrior, owner| Outfit { warrior, owner, armed: Default::default() };
        let mut outfits: Vec<Outfit> = everyone.iter().map(|model| plain(warrior(model).clone(), model)).collect();
        let mut unarmed = 0..outfits.len();
        outfits.extend((summoned | neutrals).iter().map(|model| plain(warrior(model).clone(), model)));
        for gifts in gifts.into_iter().flat_map(|gifts| (0..gifts.per_model).map(move |_| gifts)) {
            let first_new = outfits.len();
            for kit in unarmed {
                let owner = outfits[kit].owner;
                for gift in gifts.items.iter().filter(|_| owner.side() == gifts.side) {
                    let (armed, next) = (outfits[kit].warrior.with_weapon(&gift.gear), Kit(outfits.len() as u16));
                    outfits[kit].armed.push(armed.is_some().then_some(next));
                    outfits.extend(armed.map(|armed| plain(armed, owner)));
                }
            }
            unarmed = first_new..outfits.len();
        }
        let eyes = (everyone | summoned | neutrals)
            .iter()
            .map(|model| warrior(model).spotting_distance(&Body::fresh(warrior(model))));
        let may_have_bonus = registry.changes_profiles
            || everyone.iter().any(|model| warrior(model).is(Trait::Quickened) || warrior(model).magic.is_some());
        Ok(Self {
            number,
            neutrals,
            guests,
            latecomers,
            extras,
            enemies,
            heroes: everyone.filter(|model| warrior(model).is_hero()),
            animals: with(Trait::Animal),
            large: with(Trait::Large),
            specialists: Specialists::among(everyone, &warbands),
            summoned,
            armoured: with(Trait::BodyArmour),
            lanterns: with(Trait::LightSource),
            half_casualties: with(Trait::HalfCasualty),
            herbalists: with(Trait::HealingHerbs),
            longest_spotting_distance: eyes.fold(Inches::ZERO, Inches::max)
                + if may_have_bonus { MOST_SPOTTING_BONUS } else { Inches::ZERO },
            everyone,
            leaders: BySide::from_fn(|side| with(Trait::Leader).of(side).first()),
            ratings: BySide::from_fn(|side| warbands[side].rating()),
            outfits,
            warbands,
        })
    }

    #[inline]
    pub fn everyone(&self) -> ModelSet {
        self.everyone
    }

    #[inline]
    pub fn roster(&self, side: Side) -> ModelSet {
        self.everyone.of(side)
    }

    #[inline]
    pub fn leader(&self, side: Side) -> Option<ModelId> {
        self.leaders[side]
    }

    pub fn rating(&self, side: Side) -> u32 {
        self.ratings[side]
    }

    /// The model's number in replays: the attackers from 0, then the defenders, then any who are summoned, and the
    /// neutrals.
    #[inline]
    pub(crate) fn number_of(&self, model: ModelId) -> usize {
        let others = self.summoned | self.neutrals;
        if others.contains(model) {
            return self.everyone.len() + others.iter().take_while(|&other| other != model).count();
        }
        model.slot() + if model.side() == Side::Defender { self.warbands[Side::Attacker].warriors.len() } else { 0 }
    }

    #[inline]
    pub fn starting_kit(&self, model: ModelId) -> Kit {
        Kit(self.number_of(model) as u16)
    }

    pub fn kits(&self) -> impl Iterator<Item = Kit> + use<> {
        (0..self.outfits.len() as u16).map(Kit)
    }

    #[inline]
    pub fn warrior(&self, kit: Kit) -> &Warrior {
        &self.outfits[kit.index()].warrior
    }

    pub fn owner(&self, kit: Kit) -> ModelId {
        self.outfits[kit.index()].owner
    }

    /// `kit` with one more of the scenario's [`Gifts`], if the warrior may take it.
    #[inline]
    pub fn armed(&self, kit: Kit, weapon: usize) -> Option<Kit> {
        self.outfits[kit.index()].armed.get(weapon).copied().flatten()
    }
}
