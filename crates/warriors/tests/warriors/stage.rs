//! What the tests share: settings, warriors, and a ring in which to fight with chosen dice.

use std::cell::RefCell;
use std::sync::LazyLock;

use watchsim_data::Bundled;
use watchsim_settings::{Faults, Library, Schema, Settings, Source};
use watchsim_tabletop::{ByModel, Inches, ModelId, ModelSet, Roll, Side, Target};
use watchsim_warriors::*;

pub static SETTINGS: LazyLock<Settings> = LazyLock::new(|| {
    let mut schema = Schema::new();
    declare(&mut schema);
    Settings::defaults(schema, Bundled).unwrap()
});

pub static BOOK: LazyLock<Outfitter> = LazyLock::new(|| Outfitter::read(&SETTINGS).unwrap());

pub fn bundled(name: &str) -> Warband {
    load_warband(&SETTINGS, &Bundled.open("warbands", name, None).unwrap()).unwrap()
}

pub fn file(text: &str) -> Result<Warband, Faults> {
    load_warband(&SETTINGS, &Source::new("band.toml", text))
}

#[track_caller]
pub fn man(text: &str) -> Warrior {
    BOOK.warrior(text).unwrap()
}

/// The chosen faces, and then ones for ever.
pub struct Faces(pub std::vec::IntoIter<u8>);

impl Roll for Faces {
    fn below(&mut self, _: u32) -> u32 {
        u32::from(self.0.next().unwrap_or(1)) - 1
    }
}

pub struct Shared<'w>(&'w RefCell<dyn Roll + 'w>);

impl Roll for Shared<'_> {
    fn below(&mut self, count: u32) -> u32 {
        self.0.borrow_mut().below(count)
    }
}

/// Every attacker touches every defender.
pub struct Ring<'w> {
    scene: &'w Scene,
    pub bodies: ByModel<Body>,
    dice: &'w RefCell<dyn Roll + 'w>,
    events: Vec<CombatEvent>,
    /// For each [`AttackStep`].
    pub luck: [f32; 4],
}

impl<'w> Arena<'w> for Ring<'w> {
    type Dice = Shared<'w>;

    fn rules(&self) -> &'w HouseRules {
        &self.scene.outfitter.rules
    }

    fn warrior(&self, model: ModelId) -> &'w Warrior {
        &self.scene.cast.iter().find(|(id, ..)| *id == model).unwrap().1
    }

    fn body(&self, model: ModelId) -> &Body {
        &self.bodies[model]
    }

    fn body_mut(&mut self, model: ModelId) -> &mut Body {
        &mut self.bodies[model]
    }

    fn opponents(&self, model: ModelId) -> ModelSet {
        self.scene.everyone().of(!model.side()).filter(|other| !self.bodies[other].is_out())
    }

    fn dice(&mut self, _: ModelId, _: DiceFor) -> Shared<'w> {
        Shared(self.dice)
    }

    fn choose_target(&mut self, _: ModelId, legal: ModelSet, number: u8) -> ModelId {
        legal.iter().nth(usize::from(number) % legal.len()).unwrap()
    }

    fn see(&mut self, event: CombatEvent) {
        self.events.push(event);
    }

    fn note_luck(&mut self, step: AttackStep, _: ModelId, harm: impl FnOnce(&HouseRules) -> f32) {
        self.luck[step as usize] += harm(self.rules());
    }
}

pub fn a() -> ModelId {
    ModelId::new(Side::Attacker, 0)
}

pub fn b() -> ModelId {
    ModelId::new(Side::Defender, 0)
}

pub struct Scene {
    outfitter: &'static Outfitter,
    cast: Vec<(ModelId, Warrior, Body)>,
}

/// A later round, in which both strike.
pub fn both(first: &str, second: &str) -> Scene {
    under(&BOOK, first, second)
}

/// A later round, in which only the first strikes.
pub fn blow(first: &str, second: &str) -> Scene {
    both(first, second).mark(b(), Mark::Stupid)
}

/// As [`blow`], but the first has charged.
pub fn charge(first: &str, second: &str) -> Scene {
    blow(first, second).charged()
}

pub fn house(sets: &[&str]) -> &'static Outfitter {
    Box::leak(Box::new(Outfitter::read(&SETTINGS.with_sets(sets).unwrap()).unwrap()))
}

pub fn under(outfitter: &'static Outfitter, first: &str, second: &str) -> Scene {
    Scene { outfitter, cast: Vec::new() }.and(Side::Attacker, first).and(Side::Defender, second)
}

/// A single shot at 1 inch, in the open, standing still.
pub const POINT_BLANK: Aim = Aim { missile: 0, range: Inches(1.0), cover: false, moved: false, shots: 1 };

impl Scene {
    pub fn everyone(&self) -> ModelSet {
        self.cast.iter().map(|(id, ..)| *id).collect()
    }

    pub fn and(mut self, side: Side, text: &str) -> Self {
        let warrior = self.outfitter.warrior(text).unwrap();
        let body = Body::fresh(&warrior);
        self.cast.push((ModelId::new(side, self.everyone().of(side).len()), warrior, body));
        self
    }

    pub fn change(mut self, model: ModelId, change: impl FnOnce(&mut Warrior, &mut Body)) -> Self {
        let (_, warrior, body) = self.cast.iter_mut().find(|(id, ..)| *id == model).unwrap();
        change(warrior, body);
        self
    }

    pub fn mark(self, model: ModelId, mark: Mark) -> Self {
        self.change(model, |_, body| body.set(mark, true))
    }

    pub fn lying(self, model: ModelId, state: State) -> Self {
        self.change(model, |_, body| (body.state, body.wounds) = (state, 0))
    }

    /// Makes the second a warrior with this trait.
    pub fn against(self, what: Trait) -> Self {
        self.change(b(), |warrior, _| warrior.traits.set(what, true))
    }

    #[track_caller]
    pub fn holding(self, model: ModelId, grip: &str) -> Self {
        self.change(model, |warrior, body| {
            let names: Vec<String> = (0..warrior.grips.len() as u8).map(|at| warrior.grip_name(at)).collect();
            body.grip = names.iter().position(|name| name == grip).unwrap_or_else(|| panic!("{names:?}")) as u8;
        })
    }

    pub fn charged(self) -> Self {
        self.mark(a(), Mark::Charged)
            .mark(a(), Mark::FirstRound)
            .mark(b(), Mark::WasCharged)
            .mark(b(), Mark::FirstRound)
    }

    pub fn fighter(&self, model: ModelId) -> Fighter<'_> {
        let (_, warrior, body) = self.cast.iter().find(|(id, ..)| *id == model).unwrap();
        Fighter { warrior, body: *body }
    }

    pub fn ring<'w>(&'w self, dice: &'w RefCell<dyn Roll + 'w>) -> Ring<'w> {
        let mut bodies = ByModel::filled(Body::default());
        self.cast.iter().for_each(|&(id, _, body)| bodies[id] = body);
        Ring { scene: self, bodies, dice, events: Vec::new(), luck: [0.0; 4] }
    }

    /// What happens with these dice, in words.
    pub fn tell(&self, faces: &[u8], act: impl FnOnce(&mut Ring)) -> String {
        let dice = RefCell::new(Faces(Vec::from(faces).into_iter()));
        let mut ring = self.ring(&dice);
        act(&mut ring);
        assert_eq!(dice.borrow().0.len(), 0, "dice were left over");
        ring.events.iter().filter_map(|&event| ring.words(event)).collect::<Vec<_>>().join(", ")
    }

    /// One round of close combat.
    pub fn rolls(&self, faces: &[u8]) -> String {
        self.tell(faces, |ring| fight_phase(ring, self.everyone()))
    }

    pub fn shoots(&self, aim: Aim, faces: &[u8]) -> String {
        self.tell(faces, |ring| {
            shoot(ring, a(), b(), aim);
        })
    }

    /// How many blows are struck when all of them miss.
    pub fn attacks(&self) -> usize {
        self.rolls(&[]).matches("miss").count()
    }
}

impl Ring<'_> {
    fn words(&self, event: CombatEvent) -> Option<String> {
        let need = |needed: Option<Target>| needed.map_or("auto".to_owned(), |it| format!("{}+", it.need()));
        let or = |done: bool, yes: &'static str, no: &'static str| if done { yes } else { no };
        Some(match event {
            CombatEvent::Strike { model, weapon, needed, hit, .. }
            | CombatEvent::Shot { model, weapon, needed, hit, .. } => {
                format!("{} {} {}", self.warrior(model).weapon_name(weapon), need(needed), or(hit, "hit", "miss"))
            }
            CombatEvent::Parry { needed, parried, .. } => {
                format!("parry {}{}", need(Some(needed)), or(parried, " made", ""))
            }
            CombatEvent::Wound { strength, needed: None, wounded: false, .. } => format!("S{strength} harmless"),
            CombatEvent::Wound { strength, needed, wounded, .. } => {
                format!("S{strength} {}{}", need(needed), or(wounded, " wound", ""))
            }
            CombatEvent::Critical { result, .. } => format!("{result:?}"),
            CombatEvent::Save { kind, needed, saved, .. } => {
                format!("{kind:?} {}{}", need(Some(needed)), or(saved, " made", ""))
            }
            CombatEvent::WoundsLost { left: 1.., lost, .. } => format!("loses {lost}"),
            CombatEvent::KnockedDown { .. } => "down".to_owned(),
            CombatEvent::Stunned { .. } => "stunned".to_owned(),
            CombatEvent::OutOfAction { .. } => "out".to_owned(),
            CombatEvent::BearHug { won, .. } => or(won, "hugged", "escapes").to_owned(),
            CombatEvent::Frenzied { .. } => "frenzied".to_owned(),
            CombatEvent::Net { caught, .. } => or(caught, "caught", "free").to_owned(),
            CombatEvent::WoundsLost { .. } | CombatEvent::Injury { .. } => return None,
        })
    }
}

/// How many shots a warrior gets in each of four turns of firing all he can.
pub fn rate_of_fire(text: &str, range: f32, moved: bool) -> [u8; 4] {
    let warrior = man(text);
    let mut shooter = Fighter::fresh(&warrior);
    [(); 4].map(|()| {
        shooter.body.begin_turn();
        let shots = most_shots(&shooter, 0, Inches(range), moved);
        if shots > 0 {
            open_fire(&warrior, &mut shooter.body, 0, shots);
        }
        shots
    })
}

pub fn needs(shooter: &str, target: &str, aim: Aim) -> Option<u8> {
    shot_needed(&Fighter::fresh(&man(shooter)), &man(target), aim).map(Target::need)
}

/// Declares tests, each with the names of the gear or abilities whose effect it checks, and `TESTED`, all those names.
/// The names are in `names` for the test to use.
macro_rules! effects {
    ($names:ident; $($test:ident [$($name:literal),+] $body:block)*) => {
        pub const TESTED: &[&str] = &[$($($name),+),*];
        $(#[test]
        fn $test() {
            #[allow(unused_variables)]
            let $names = [$($name),+];
            $body
        })*
    };
}

pub(crate) use effects;
